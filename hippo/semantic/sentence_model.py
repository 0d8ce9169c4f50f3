"""The `semantic` extra's model for memories: all-MiniLM-L6-v2, a six-layer BERT that reads a sentence whole.

Its makers' weights are run in numpy. A runtime for it would be larger than the model, and lag behind new Pythons.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy

from hippo.semantic import sentence_files, static_model
from hippo.semantic.static_model import packed, token_ids, tokenizer_at

NAME = "all-MiniLM-L6-v2"
_LAYERS = 6
_HEADS = 12
_WIDTH = 384
_BATCH = 16
_UNKNOWN, _OPEN, _CLOSE = 100, 101, 102  # the tokens before these are padding and spares
_MOST_TOKENS = 126  # with the two marks, the length that it was trained on


class _Model(NamedTuple):
    tokenizer: Any
    weights: Mapping[str, Any]


@lru_cache(maxsize=1)
def _model() -> _Model:
    from safetensors.numpy import load_file

    tokenizer, weights = (os.path.join(sentence_files.folder(), name) for name in sentence_files.DIGESTS)
    return _Model(tokenizer_at(tokenizer), load_file(weights))


def _linear(x: Any, name: str) -> Any:
    weights = _model().weights
    return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def _normed(x: Any, name: str) -> Any:
    weights = _model().weights
    centred = x - x.mean(axis=-1, keepdims=True)
    spread = numpy.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-12)
    return centred / spread * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]


def _attention(projected: Any) -> Any:
    """Of one text, from its queries, keys and values side by side."""
    query, key, value = projected.reshape(len(projected), 3, _HEADS, -1).transpose(1, 2, 0, 3)
    scores = query @ key.swapaxes(1, 2) / (_WIDTH / _HEADS) ** 0.5
    shares = numpy.exp(scores - scores.max(axis=-1, keepdims=True))
    return (shares / shares.sum(axis=-1, keepdims=True) @ value).swapaxes(0, 1).reshape(-1, _WIDTH)


def _gelu(x: Any) -> Any:
    """The usual approximation, since numpy has no erf."""
    return 0.5 * x * (1 + numpy.tanh(0.7978846 * (x + 0.044715 * x * x * x)))


def _mean(tokens: Any) -> Any:
    """A text with no token between its opening and closing marks gets the zero vector."""
    return tokens.mean(axis=0) if len(tokens) > 2 else numpy.zeros(_WIDTH, tokens.dtype)


def _vectors(texts: Sequence[str]) -> Any:
    """The texts' tokens go through the layers as one matrix, to read each weight once. Attention is per text."""
    tokenizer, weights = _model()
    ids = [[_OPEN, *[n for n in token_ids(tokenizer, text) if n > _UNKNOWN][:_MOST_TOKENS], _CLOSE] for text in texts]
    cuts = numpy.cumsum([len(each) for each in ids])[:-1]
    words, places, types = (weights[f"embeddings.{of}_embeddings.weight"] for of in ("word", "position", "token_type"))
    x = _normed(numpy.vstack([words[each] + places[: len(each)] for each in ids]) + types[0], "embeddings")
    for layer in (f"encoder.layer.{n}" for n in range(_LAYERS)):
        projected = numpy.hstack([_linear(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")])
        attended = numpy.vstack([_attention(each) for each in numpy.split(projected, cuts)])
        x = _normed(x + _linear(attended, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        widened = _gelu(_linear(x, f"{layer}.intermediate.dense"))
        x = _normed(x + _linear(widened, f"{layer}.output.dense"), f"{layer}.output")
    return numpy.vstack([_mean(each) for each in numpy.split(x, cuts)])


def embed(texts: Sequence[str]) -> bytes:
    """384 signed bytes a text: the direction of the mean of its tokens, each read in its context."""
    return b"".join(packed(_vectors(texts[at : at + _BATCH])) for at in range(0, len(texts), _BATCH))


def cosines(query: bytes, vectors: bytes) -> list[float]:
    """Both models pack their vectors alike."""
    return static_model.cosines(query, vectors)
