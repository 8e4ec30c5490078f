"""BERT, and the two switches that make it ALBERT."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from santafe._utils import checks
from santafe.neural._model import Model, Positions, check_tokens, table
from santafe.neural._transformer import SelfAttention, feed_forward


def _norm(width: int) -> nn.LayerNorm:
    return nn.LayerNorm(width, eps=1e-12)  # as the published weights were trained


class _Block(nn.Module):
    """The Transformer's block, but it sees both ways and normalises after each sum."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.attention = SelfAttention(width, heads, causal=False)
        self.attention_norm = _norm(width)
        self.feed_forward = feed_forward(width)
        self.feed_forward_norm = _norm(width)

    def forward(self, x: Tensor, visible: Tensor | None) -> Tensor:
        x = self.attention_norm(x + self.attention(x, visible))
        output: Tensor = self.feed_forward_norm(x + self.feed_forward(x))
        return output


class Albert(Model):
    """The encoder of Lan et al. (2019), in which every place sees the whole sequence.

    ``model(tokens)`` takes int64 of shape [batch, length] to logits of shape
    [batch, length, vocabulary]. Those at a place are for the token hidden at that place.

    Published sizes leave out the two output layers, ``token_head`` and ``pair_head``.

    Parameters
    ----------
    vocabulary
        The number of symbols, which count from 0. Allow one for the mask.
    width
        The length of the vector at each place.
    layers
        How many times a block is applied.
    factorised
        Look symbols up in a narrow table, and widen the result with one matrix.
    shared
        Apply the same block in every layer.
    embedding
        The narrow table's width: by default 128, or `width` if that is less.
    heads
        Attention heads in each block. It must divide `width`.
    context
        The longest sequence.
    """

    def __init__(
        self,
        vocabulary: int,
        width: int,
        layers: int,
        *,
        factorised: bool = True,
        shared: bool = True,
        embedding: int | None = None,
        heads: int = 1,
        context: int = 512,
    ) -> None:
        super().__init__(vocabulary, width, layers)
        width = self.width
        if embedding is None:
            embedding = min(128, width) if factorised else width
        elif not factorised:
            raise ValueError("embedding is the width of a factorised table: leave it out")
        narrow = checks.count(embedding, "embedding", 1)
        self.embedding = table(self.vocabulary, narrow)
        self.positions = Positions(context, narrow)
        self.segments = table(2, narrow)
        self.embedding_norm = _norm(narrow)
        self.widen = nn.Linear(narrow, width) if factorised else nn.Identity()
        self.blocks = nn.ModuleList(
            _Block(width, heads) for _ in range(1 if shared else self.layers)
        )
        self.pooler = nn.Linear(width, width)
        self.token_head = _TokenHead(width, narrow, self.vocabulary)
        self.pair_head = nn.Linear(width, 2)

    def encode(
        self, tokens: Tensor, segments: Tensor | None = None, padding: Tensor | None = None
    ) -> Tensor:
        """The last layer's vectors, of shape [batch, length, width].

        Parameters
        ----------
        tokens
            The symbols.
        segments
            0 in the first sentence of a pair and 1 in the second. By default all 0.
        padding
            True at the places that no other may see. By default none.
        """
        check_tokens(tokens, "tokens", self.vocabulary)
        if segments is None:
            segments = torch.zeros_like(tokens)
        else:
            _check_beside(tokens, segments, "segments", torch.int64)
            check_tokens(segments, "segments", 2)
        visible = None
        if padding is not None:
            _check_beside(tokens, padding, "padding", torch.bool)
            visible = ~padding[:, None, None, :]
        looked_up = self.positions(self.embedding(tokens) + self.segments(segments))
        x: Tensor = self.widen(self.embedding_norm(looked_up))
        for layer in range(self.layers):
            x = self.blocks[layer % len(self.blocks)](x, visible)
        return x

    def token_logits(self, vectors: Tensor) -> Tensor:
        """From any of the vectors of `encode`, the logits of the tokens hidden there."""
        logits: Tensor = self.token_head(vectors, self.embedding.weight)
        return logits

    def pair_logits(self, vectors: Tensor) -> Tensor:
        """From `encode`, two logits a sequence: that its sentences follow on, and that not."""
        logits: Tensor = self.pair_head(self.pooler(vectors[:, 0]).tanh())
        return logits

    def forward(
        self, tokens: Tensor, segments: Tensor | None = None, padding: Tensor | None = None
    ) -> Tensor:
        """The logits of the token at each place."""
        return self.token_logits(self.encode(tokens, segments, padding))


class Bert(Albert):
    """:class:`Albert` with a full-width table and a new block in every layer."""

    def __init__(
        self, vocabulary: int, width: int, layers: int, *, heads: int = 1, context: int = 512
    ) -> None:
        super().__init__(
            vocabulary,
            width,
            layers,
            factorised=False,
            shared=False,
            heads=heads,
            context=context,
        )


class _TokenHead(nn.Module):
    """Narrow a vector to the table's width, and compare it with every row."""

    def __init__(self, width: int, narrow: int, vocabulary: int) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.Linear(width, narrow), nn.GELU("tanh"), _norm(narrow))
        self.bias = nn.Parameter(torch.zeros(vocabulary))

    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor:
        return functional.linear(self.narrow(vectors), rows, self.bias)


def _check_beside(tokens: Tensor, marks: Tensor, name: str, dtype: torch.dtype) -> None:
    checks.instance(marks, Tensor, name)
    if marks.dtype != dtype:
        raise TypeError(f"{name} must hold {dtype}, not {marks.dtype}")
    if marks.shape != tokens.shape:
        raise ValueError(
            f"{name} must have the shape of tokens, {list(tokens.shape)}, "
            f"not {list(marks.shape)}"
        )
