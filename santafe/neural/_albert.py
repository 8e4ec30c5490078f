"""BERT, and the two switches that make it ALBERT."""

from typing import ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from santafe._utils import checks
from santafe.neural._model import Model, Positions, check_tokens, table
from santafe.neural._transformer import SelfAttention, feed_forward, heads_for_facts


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
    vocabulary : int
        The number of symbols, which count from 0. Allow one for the mask.
    width : int
        The length of the vector at each place.
    layers : int
        How many times a block is applied.
    factorised : bool
        Look symbols up in a narrow table, and widen the result with one matrix.
    shared : bool
        Apply the same block in every layer.
    embedding : int, optional
        The narrow table's width: by default 128, or `width` if that is less.
    heads : int
        Attention heads in each block. It must divide `width`.
    context : int
        The longest sequence.

    References
    ----------
    Chapter 13 of the book.

    Lan et al. (2019), *ALBERT: A Lite BERT for Self-supervised Learning of Language
    Representations*.

    Examples
    --------
    >>> import santafe as sf
    >>> shallow, deep = sf.neural.Albert(10, 4, layers=1), sf.neural.Albert(10, 4, layers=12)
    >>> sf.neural.parameters_by_part(shallow) == sf.neural.parameters_by_part(deep)
    True
    """

    _parts: ClassVar = {
        **dict.fromkeys(["embedding", "positions", "segments", "widen"], "tables"),
        "attention": "attention",
        "feed_forward": "feed-forward",
        "token_head": "output",
        "pair_head": "output",
    }
    _usual_layers = 2  # with one it would share nothing
    _usual_rate = 0.0025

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

    @classmethod
    def _for_facts(cls, vocabulary: int, width: int, layers: int, length: int) -> Self:
        encoder = cls(vocabulary, width, layers, heads=heads_for_facts(width), context=length)
        del encoder.pooler, encoder.pair_head
        return encoder

    def encode(
        self, tokens: Tensor, segments: Tensor | None = None, padding: Tensor | None = None
    ) -> Tensor:
        """The last layer's vectors.

        Parameters
        ----------
        tokens : torch.Tensor
            int64 of shape [batch, length].
        segments : torch.Tensor, optional
            0 in the first sentence of a pair and 1 in the second. By default all 0.
        padding : torch.Tensor, optional
            True at the places that no other may see. By default none.

        Returns
        -------
        torch.Tensor
            Of shape [batch, length, width], for :meth:`token_logits` or :meth:`pair_logits`.

        References
        ----------
        Chapter 13 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> import torch
        >>> sf.neural.Albert(10, 4, 2).encode(torch.tensor([[1, 2, 3]])).shape
        torch.Size([1, 3, 4])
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
        """The logits of the tokens hidden at some places.

        Parameters
        ----------
        vectors : torch.Tensor
            Any of those from :meth:`encode`, of shape [..., width].

        Returns
        -------
        torch.Tensor
            Of shape [..., vocabulary].

        References
        ----------
        Chapter 13 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> import torch
        >>> model = sf.neural.Albert(10, 4, 2)
        >>> model.token_logits(model.encode(torch.tensor([[1, 9, 3]]))[:, 1]).shape
        torch.Size([1, 10])
        """
        logits: Tensor = self.token_head(vectors, self.embedding.weight)
        return logits

    def pair_logits(self, vectors: Tensor) -> Tensor:
        """Judge whether the second sentence of each pair follows on from the first.

        Parameters
        ----------
        vectors : torch.Tensor
            From :meth:`encode`, of shape [batch, length, width].

        Returns
        -------
        torch.Tensor
            Of shape [batch, 2]: the logits that it does, and that it does not.

        References
        ----------
        Chapter 13 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> import torch
        >>> model = sf.neural.Albert(10, 4, 2)
        >>> model.pair_logits(model.encode(torch.tensor([[1, 2, 3]]))).shape
        torch.Size([1, 2])
        """
        logits: Tensor = self.pair_head(self.pooler(vectors[:, 0]).tanh())
        return logits

    def forward(
        self, tokens: Tensor, segments: Tensor | None = None, padding: Tensor | None = None
    ) -> Tensor:
        """The logits of the token at each place.

        Parameters
        ----------
        tokens, segments, padding : torch.Tensor
            As for :meth:`encode`.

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
        >>> sf.neural.Albert(10, 4, 2)(torch.tensor([[1, 2, 3]])).shape
        torch.Size([1, 3, 10])
        """
        return self.token_logits(self.encode(tokens, segments, padding))


class Bert(Albert):
    """:class:`Albert` with a full-width table and a new block in every layer.

    Parameters
    ----------
    vocabulary, width, layers, heads, context : int
        As for :class:`Albert`.

    References
    ----------
    Chapter 13 of the book.

    Devlin et al. (2018), *BERT: Pre-training of Deep Bidirectional Transformers for Language
    Understanding*.

    Examples
    --------
    >>> import santafe as sf
    >>> len(sf.neural.Bert(vocabulary=10, width=4, layers=3).blocks)
    3
    """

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
