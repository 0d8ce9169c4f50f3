"""The `semantic` extra's model for history: WordLlama's static token vectors, which come inside its makers' package.

Its two data files are read directly. Importing the package would take a second, and it may reach for the network.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from importlib.machinery import PathFinder
from typing import Any

import numpy

from hippo.base import HippoError
from hippo.text import clean, one_line

NAME = "wordllama l2_supercat 256"
_WEIGHTS = "weights/l2_supercat_256.safetensors"
_TOKENIZER = "tokenizers/l2_supercat_tokenizer_config.json"
DIMENSIONS = 256
_LONGEST_TEXT = 2_000
_SCALE = 400  # a unit vector's parts are stored as bytes; hardly any is beyond 127 / 400


def tokenizer_at(path: str) -> Any:
    from tokenizers import Tokenizer

    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # or it warns at every fork of git
    tokenizer = Tokenizer.from_file(path)
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # from tokenizers 1.0 on


def token_ids(tokenizer: Any, text: str) -> list[int]:
    """No tokens for another script. To these models all such texts look alike, so they get the zero vector."""
    text = one_line(clean(text[:_LONGEST_TEXT]))
    if not text.isascii():
        latin = [c < "\u0250" for c in text if c.isalnum()]
        if 4 * sum(latin) <= 3 * len(latin):
            return []
    return list(tokenizer.encode(text, add_special_tokens=False).ids)


@lru_cache(maxsize=1)
def _model() -> tuple[Any, Any]:
    from safetensors.numpy import load_file

    spec = PathFinder.find_spec("wordllama")
    folder = os.path.dirname(spec.origin or "") if spec else ""
    if not all(os.path.isfile(os.path.join(folder, name)) for name in (_WEIGHTS, _TOKENIZER)):
        raise HippoError("The wordllama package lacks its model.", "Install it again, or run `hippo semantic off`.")
    return tokenizer_at(os.path.join(folder, _TOKENIZER)), load_file(os.path.join(folder, _WEIGHTS))["embedding.weight"]


def _sums(texts: Sequence[str]) -> Any:
    tokenizer, table = _model()
    sums = numpy.zeros((len(texts), DIMENSIONS), numpy.float32)
    for at, text in enumerate(texts):
        sums[at] = table[token_ids(tokenizer, text)].sum(axis=0, dtype=numpy.float32)
    return sums


def packed(sums: Any) -> bytes:
    unit = sums / numpy.maximum(numpy.linalg.norm(sums, axis=-1, keepdims=True), 1e-9)
    return bytes(numpy.clip(numpy.rint(unit * _SCALE), -127, 127).astype(numpy.int8).tobytes())


def embed(texts: Sequence[str]) -> bytes:
    """DIMENSIONS signed bytes a text: the direction of the sum of its tokens' vectors."""
    return packed(_sums(texts))


def embed_weighted(words: dict[str, float]) -> bytes:
    """One vector for words that count for more and less."""
    return packed(numpy.array(list(words.values()), numpy.float32) @ _sums(list(words)))


def cosines(query: bytes, vectors: bytes) -> list[float]:
    matrix = numpy.frombuffer(vectors, numpy.int8).reshape(-1, len(query)).astype(numpy.float32)
    return list((matrix @ numpy.frombuffer(query, numpy.int8).astype(numpy.float32) / _SCALE**2).tolist())
