"""The `semantic` extra's two models. Each is a module that makes and compares vectors, and is loaded on first use.

History is long, so it gets static vectors, which are hundreds of times quicker to make. Memories are few and short,
and only a sentence model tells their synonyms from chance.
"""

from __future__ import annotations

from hippo.project import packages
from hippo.semantic import sentence_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GROUP = "semantic"


def are_installed() -> bool:
    return packages.available(GROUP)


def for_history() -> Any:
    """None if the extra is not installed."""
    if not are_installed():
        return None
    from hippo.semantic import static_model

    return static_model


def for_memories() -> Any:
    """Until the sentence model has been downloaded, the static model is used instead."""
    if not (are_installed() and sentence_files.are_ready()):
        return for_history()
    from hippo.semantic import sentence_model

    return sentence_model
