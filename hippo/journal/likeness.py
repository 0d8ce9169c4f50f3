"""How alike a request and an entry are: the cosine of their weighted terms."""

from __future__ import annotations

from hippo.sessions.story import is_routine
from hippo.text.terms import rarity, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.journal.records import Entry

_TERMS_OF_AN_ENTRY = 60
_TERMS_OF_A_REQUEST = 30
_READ_OF_A_REQUEST = 1500
_RAREST = 7.0  # a misspelling is no more telling than a rare word


def _vector(texts: list[tuple[str, float]], size: int) -> dict[str, float]:
    """The heaviest terms of these weighted texts, scaled to a length of one."""
    counts: dict[str, float] = {}
    for text, weight in texts:
        for term in terms(text):
            counts[term] = counts.get(term, 0.0) + weight
    weights = {
        term: times**0.5 * min(rarity(term), _RAREST)
        for term, times in counts.items()
        if len(term) > 1 and not is_routine(term)
    }
    heaviest = sorted(weights, key=lambda term: -weights[term])[:size]
    length = sum(weights[term] ** 2 for term in heaviest) ** 0.5
    return {term: weights[term] / length for term in heaviest if length}


def _without_folders(text: str) -> str:
    """Of a path or an address only the end tells: the rest is the same all over a project."""
    words = (word.replace("\\", "/").rstrip("/").split("/") for word in text.split())
    return " ".join(parts[-1] if len(parts) > 2 else " ".join(parts) for parts in words)


def of_entry(entry: Entry) -> dict[str, float]:
    texts = [(entry["goal"], 2.0), (entry["asked"], 1.0), (entry["outcome"], 1.0), (entry["last_words"], 0.5)]
    texts += [(text, 0.5) for text in entry["said"]]
    texts += [(item["text"], 1.0) for item in [*entry["open"], *entry["closed"]]]
    texts += [(commit["subject"], 1.0) for commit in entry["commits"][:10]]
    texts += [(path.rpartition("/")[2], 1.0) for path in entry["files"][:30]]
    return _vector([(_without_folders(text), weight) for text, weight in texts], _TERMS_OF_AN_ENTRY)


def of_request(request: str) -> dict[str, float]:
    return _vector([(_without_folders(request[:_READ_OF_A_REQUEST]), 1.0)], _TERMS_OF_A_REQUEST)


def answers(entry: Entry, request: dict[str, float]) -> bool:
    """Whether what came of a session is about the request. The same request without its answer is no help."""
    results = [entry["outcome"], *(commit["subject"] for commit in entry["commits"][:10]), *entry["files"][:30]]
    results += [item["text"] for item in entry["open"]]
    return len(request.keys() & terms(" ".join(results))) >= min(2, len(request) // 4 + 1)
