"""Checking and masking a memory that came from outside, before it is stored."""

from __future__ import annotations

from hippo.base import Refused, limits
from hippo.base.lean import dumps
from hippo.checks.check import checked
from hippo.memories import KINDS, LONGEST_PATH, MOST_CITATIONS, REJECTED, Anchor, Memory, Origin, is_id, is_project_path
from hippo.memories.mirror_format import LEGACY_KEY
from hippo.project.git_heads import is_hash
from hippo.secrets import MASK, mask, mask_data, masked_start
from hippo.text import key_of, one_line
from hippo.text.distrust import looks_injected
from hippo.text.terms import terms

_DEEPEST_DATA = 8
_LONGEST_ESCAPE = 6  # characters that JSON may write for one


def prepare(memory: Memory) -> Memory:
    """Check and mask a memory, and work out all that follows from its text. Raises Refused."""
    size = max(map(len, (memory.text, memory.summary, memory.reason, memory.cue, memory.review, memory.unknown_fields)))
    _check_size(size)  # before masking, which is slow on a huge text
    _check_depth(memory.data)
    memory.data = mask_data(memory.data)
    _check_size(len(dumps(memory.data)) // _LONGEST_ESCAPE)
    memory.text = mask(memory.text).strip()
    _check_fields(memory)

    tags = (one_line(mask(tag)) for tag in memory.tags)
    memory.tags = tuple(dict.fromkeys(filter(None, tags)))
    memory.summary = one_line(mask(memory.summary))
    memory.reason = one_line(mask(memory.reason))
    memory.cue = one_line(mask(memory.cue))
    memory.unknown_fields = mask(memory.unknown_fields)
    memory.review = one_line(mask(memory.review))
    _check_rule(memory)
    _clean_origin(memory.origin)
    memory.anchors = tuple(anchor for anchor in memory.anchors if _is_sound(anchor))[: limits.FILES]
    if not is_id(memory.successor):
        memory.successor = ""
    memory.untrusted = looks_injected(memory.text)
    memory.terms = " ".join(terms(" ".join([memory.text, *memory.tags])))
    if not (memory.status == REJECTED and memory.key.startswith(LEGACY_KEY)):
        memory.key = key_of(memory.text)
    return memory


def _check_rule(memory: Memory) -> None:
    memory.checks = checked(memory.checks)
    if memory.checks and mask_data(memory.checks) != memory.checks:
        raise Refused("The check holds a secret.", "Have it look for a word beside the secret.")
    if memory.until:
        from datetime import date

        try:
            memory.until = date.fromisoformat(memory.until.strip()).isoformat()
        except ValueError:
            raise Refused(f"The end date {memory.until[:40]!r} is not a day.", "Write it as 2026-03-31.") from None


def _clean_origin(origin: Origin) -> None:
    """An origin may come from a stranger's mirror or export, and its hashes are handed to git."""
    origin.session = _name(origin.session)
    origin.branch = _name(origin.branch)
    origin.file = _name(origin.file)
    origin.turns = tuple(map(_name, origin.turns[:MOST_CITATIONS]))
    origin.refs = tuple(map(_name, origin.refs[:MOST_CITATIONS]))
    if not is_hash(origin.commit):
        origin.commit = ""
    if not is_hash(origin.head):
        origin.head = ""


def _name(text: str) -> str:
    return one_line(masked_start(text, LONGEST_PATH)) if text else ""


def _is_sound(anchor: Anchor) -> bool:
    return is_project_path(anchor.path) and (not anchor.renamed_to or is_project_path(anchor.renamed_to))


def _check_size(size: int) -> None:
    if size > limits.MEMORY_CHARACTERS:
        raise Refused(
            f"The text has {size:,} characters, and a memory holds at most {limits.MEMORY_CHARACTERS:,}.",
            "Save the point in a sentence or two, or split a document with `hippo import`.",
        )


def _check_fields(memory: Memory) -> None:
    if not memory.text:
        raise Refused("The text is empty.", "Say what to remember.")
    if not memory.text.replace(MASK, "").strip():
        raise Refused("The text is all secret or private, so nothing is left to keep.", "Say what to remember.")
    if len(memory.tags) > limits.TAGS or any(len(tag) > limits.TAG_CHARACTERS for tag in memory.tags):
        raise Refused(
            f"A memory takes {limits.TAGS} tags of {limits.TAG_CHARACTERS} characters.", "Use fewer or shorter."
        )
    if memory.kind not in KINDS:
        raise Refused(f"There is no kind {memory.kind[:40]!r}.", f"Use one of {', '.join(KINDS)}.")
    if not (0 <= memory.importance <= 1 and 0 <= memory.reliability <= 1):
        raise Refused("Importance and reliability run from 0 to 1.", "0.8 and above protects a memory from fading.")


def _check_depth(value: object, depth: int = 0) -> None:
    if depth > _DEEPEST_DATA:
        raise Refused(f"A memory's data is nested more than {_DEEPEST_DATA} deep.", "Flatten it.")
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        for item in value:
            _check_depth(item, depth + 1)
