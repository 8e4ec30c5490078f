"""A Transformer that predicts the next token, and the two halves of its block."""

import math
from typing import ClassVar, Self

from torch import Tensor, nn
from torch.nn import functional

from santafe._utils import checks
from santafe.neural._model import Model, Positions, check_tokens, table


class SelfAttention(nn.Module):
    """softmax(QKᵀ/√d)V in each head, and a matrix that mixes the heads."""

    def __init__(self, width: int, heads: int, *, causal: bool) -> None:
        super().__init__()
        self.heads = checks.count(heads, "heads", 1)
        if width % self.heads:
            raise ValueError(f"heads must divide the width {width}, and {heads} does not")
        self.causal = causal
        self.query_key_value = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)

    def forward(self, x: Tensor, visible: Tensor | None = None) -> Tensor:
        split = self.query_key_value(x).unflatten(-1, (3, self.heads, -1))
        query, key, value = split.permute(2, 0, 3, 1, 4)  # each [batch, head, place, d]
        found = functional.scaled_dot_product_attention(
            query, key, value, attn_mask=visible, is_causal=self.causal
        )
        mixed: Tensor = self.mix(found.transpose(1, 2).flatten(2))
        return mixed


def feed_forward(width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(width, 4 * width), nn.GELU("tanh"), nn.Linear(4 * width, width)
    )


def heads_for_facts(width: int) -> int:
    """Four if they fit: a single head must read all of a name's digits, and learns far less."""
    return math.gcd(width, 4)


class _Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(width)
        self.attention = SelfAttention(width, heads, causal=True)
        self.feed_forward_norm = nn.LayerNorm(width)
        self.feed_forward = feed_forward(width)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attention(self.attention_norm(x))
        output: Tensor = x + self.feed_forward(self.feed_forward_norm(x))
        return output


class Transformer(Model):
    """A causal Transformer, laid out as GPT-2 but with an output layer of its own.

    ``model(tokens)`` takes int64 of shape [batch, length] to logits of shape
    [batch, length, vocabulary]. Those at a place are for the token after it.

    Parameters
    ----------
    vocabulary : int
        The number of symbols, which count from 0.
    width : int
        The length of the vector at each place.
    layers : int
        The number of blocks.
    heads : int
        Attention heads in each block. It must divide `width`.
    context : int
        The longest sequence. Each place costs `width` parameters.

    References
    ----------
    Chapter 13 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> model = sf.neural.Transformer(vocabulary=10, width=4, layers=1, context=8)
    >>> sum(weights.numel() for weights in model.parameters())
    374
    """

    _parts: ClassVar = {
        "embedding": "tables",
        "positions": "tables",
        "attention": "attention",
        "feed_forward": "feed-forward",
        "output": "output",
    }
    _usual_rate = 0.005

    def __init__(
        self, vocabulary: int, width: int, layers: int, *, heads: int = 1, context: int = 512
    ) -> None:
        super().__init__(vocabulary, width, layers)
        self.embedding = table(self.vocabulary, self.width)
        self.positions = Positions(context, self.width)
        self.blocks = nn.Sequential(*(_Block(self.width, heads) for _ in range(self.layers)))
        self.norm = nn.LayerNorm(self.width)
        self.output = nn.Linear(self.width, self.vocabulary)

    @classmethod
    def _for_facts(cls, vocabulary: int, width: int, layers: int, length: int) -> Self:
        return cls(vocabulary, width, layers, heads=heads_for_facts(width), context=length)

    def forward(self, tokens: Tensor) -> Tensor:
        """The logits of each next token.

        Parameters
        ----------
        tokens : torch.Tensor
            int64 of shape [batch, length].

        Returns
        -------
        torch.Tensor
            The logits, of shape [batch, length, vocabulary].

        References
        ----------
        Chapter 13 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> import torch
        >>> sf.neural.Transformer(10, 4, 1)(torch.tensor([[1, 2, 3]])).shape
        torch.Size([1, 3, 10])
        """
        check_tokens(tokens, "tokens", self.vocabulary)
        x = self.blocks(self.positions(self.embedding(tokens)))
        logits: Tensor = self.output(self.norm(x))
        return logits
