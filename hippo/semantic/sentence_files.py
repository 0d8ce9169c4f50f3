"""The files of the sentence model: where they are kept, and downloading them from its makers' repository."""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.base.files import read_text, remove, write_text
from hippo.project import runtime_folder
from hippo.project.packages import raise_recent_failure
from hippo.text import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
DIGESTS = {
    "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}
_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_RETRY_AFTER = 86_400


def folder() -> str:
    return os.path.join(runtime_folder(), "minilm")


def _stamp() -> str:
    facts = {wanted: os.stat(os.path.join(folder(), name)) for name, wanted in DIGESTS.items()}
    return repr([(wanted, found.st_size, found.st_mtime_ns) for wanted, found in facts.items()])


def are_ready() -> bool:
    """Whether the files have passed their checksums, and have not changed since."""
    try:
        return read_text(os.path.join(folder(), "checked")) == _stamp()
    except OSError:
        return False


def _is_sound(name: str) -> bool:
    import hashlib

    try:
        with open(os.path.join(folder(), name), "rb") as file:
            return hashlib.sha256(file.read()).hexdigest() == DIGESTS[name]
    except OSError:
        return False


def _download(name: str) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    hf_hub_download(REPOSITORY, name, revision=_REVISION, local_dir=folder(), token=False)


def require(progress: Callable[[str], object] | None = None) -> None:
    """Download what is missing or damaged. With no `progress`, neither a check nor a recent failure is repeated."""
    note = os.path.join(folder(), "failed")
    if not progress:
        if are_ready():
            return
        raise_recent_failure(note, _RETRY_AFTER)
    os.makedirs(folder(), 0o700, exist_ok=True)
    remove(os.path.join(folder(), "checked"))
    try:
        for name in (name for name in DIGESTS if not _is_sound(name)):
            if progress:
                progress(f"hippo: downloading {name} of {REPOSITORY}, once…")
            remove(os.path.join(folder(), name))
            _download(name)
            if not _is_sound(name):
                raise ValueError(f"{name} is not the file that was published")
    except Exception as error:  # the hub's client raises the errors of whichever HTTP library its version uses
        failure = HippoError(
            f"hippo could not download {REPOSITORY} ({clip(one_line(str(error)), 160)}), so it finds few synonyms.",
            f"Check the network, or put its {' and '.join(DIGESTS)} in {folder()}; then run `hippo semantic on`.",
        )
        write_text(note, str(failure))
        raise failure from None
    write_text(os.path.join(folder(), "checked"), _stamp())
    remove(note)
