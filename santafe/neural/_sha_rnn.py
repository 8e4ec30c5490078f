"""Merity's single-headed attention RNN."""

from collections.abc import Iterable
from typing import ClassVar, Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from santafe._utils import checks
from santafe.neural._model import Model, check_tokens, table


class _Boom(nn.Module):
    """A feed-forward layer whose second matrix is replaced by a sum of four chunks."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.up = nn.Linear(width, 4 * width)

    def forward(self, x: Tensor) -> Tensor:
        chunks: Tensor = functional.gelu(self.up(x)).unflatten(-1, (4, -1))
        return chunks.sum(-2)


class _Head(nn.Module):
    """One head over the last `span` states. Only the query passes through a matrix."""

    def __init__(self, width: int, span: int, attention: str) -> None:
        super().__init__()
        self.span, self.attention = span, attention
        self.input_norm = nn.LayerNorm(width)
        self.memory_norm = nn.LayerNorm(width)
        self.query = nn.Sequential(nn.Linear(width, width), nn.LayerNorm(width))
        self.query_gate = nn.Parameter(torch.zeros(width))
        self.key_gate = nn.Parameter(torch.zeros(width))
        self.value_gate = nn.Parameter(torch.zeros(width))
        self.value_maker: nn.Linear | None = nn.Linear(width, 2 * width)

    def value_scale(self) -> Tensor:
        """A vector that depends on no input, though a matrix makes it during training."""
        if self.value_maker is None:
            return self.value_gate
        candidate, gate = self.value_maker(self.value_gate.sigmoid()).chunk(2)
        scale: Tensor = gate.sigmoid() * candidate.tanh()
        return scale

    def forward(self, x: Tensor, earlier: Tensor | None) -> tuple[Tensor, Tensor]:
        memory = self.memory_norm(x)
        if earlier is not None:
            memory = torch.cat([earlier, memory], dim=1)
        x = self.input_norm(x)
        # The gates act on each coordinate alone, so the long memory need not pass through them.
        query = self.query(x) * (self.query_gate.sigmoid() * self.key_gate.sigmoid())
        scores = query @ memory.mT * x.shape[-1] ** -0.5
        places = torch.arange(memory.shape[1], device=x.device)
        age = places[-x.shape[1] :, None] - places
        scores = scores.masked_fill((age < 0) | (age >= self.span), -torch.inf)
        weights = scores.softmax(-1) if self.attention == "softmax" else scores.sigmoid()
        return x + weights @ memory * self.value_scale(), memory[:, -self.span :]


class _Block(nn.Module):
    def __init__(self, width: int, head: _Head | None) -> None:
        super().__init__()
        self.input_norm = nn.LayerNorm(width)
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.head = head
        self.bypass_norm = nn.LayerNorm(width)
        self.boom_norm = nn.LayerNorm(width)
        self.boom = _Boom(width)

    def forward(self, x: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """The state is empty at first; then h, c and, under a head, the memory."""
        x, (h, c) = self.lstm(self.input_norm(x), tuple(state[:2]) or None)
        kept = [h, c]
        if self.head is not None:
            x, memory = self.head(x, state[2] if state else None)
            kept.append(memory)
        x = self.bypass_norm(x) + self.boom(self.boom_norm(x))
        return x, [part.detach() for part in kept]


class SHARNN(Model):
    """The single-headed attention RNN of Merity (2019).

    Each block is an LSTM, perhaps one attention head over a memory of that LSTM's outputs,
    and a Boom layer. The embedding table is also the output layer.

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
    attention : str
        How scores become weights: ``"softmax"``, as in Merity's code, or ``"sigmoid"`` of
        each score alone, so that the weights need not add up to 1.
    attention_layers : list of int, optional
        The blocks that have a head, counted from 1. By default the last but one, or the
        only one.
    memory : int
        How many places a head sees, the present one included.

    References
    ----------
    Chapter 13 of the book.

    Merity (2019), *Single Headed Attention RNN: Stop Thinking With Your Head*.

    Examples
    --------
    >>> import santafe as sf
    >>> model = sf.neural.SHARNN(vocabulary=10, width=4, layers=1)
    >>> sum(weights.numel() for weights in model.parameters())
    410
    """

    _parts: ClassVar = {
        "embedding": "tables",
        "lstm": "recurrence",
        "head": "attention",
        "boom": "feed-forward",
        "output_bias": "output",
    }
    _usual_rate = 0.01

    def __init__(
        self,
        vocabulary: int,
        width: int,
        layers: int,
        *,
        attention: Literal["softmax", "sigmoid"] = "softmax",
        attention_layers: Iterable[int] | None = None,
        memory: int = 5000,
    ) -> None:
        super().__init__(vocabulary, width, layers)
        if attention not in ("softmax", "sigmoid"):
            raise ValueError(f"attention must be 'softmax' or 'sigmoid', not {attention!r}")
        memory = checks.count(memory, "memory", 1)
        headed = _headed_layers(attention_layers, self.layers)
        self.embedding = table(self.vocabulary, self.width)
        self.blocks = nn.ModuleList(
            _Block(self.width, _Head(self.width, memory, attention) if n in headed else None)
            for n in range(1, self.layers + 1)
        )
        self.output_bias = nn.Parameter(torch.zeros(self.vocabulary))

    def forward(self, tokens: Tensor) -> Tensor:
        """The logits of each next token, from a blank state.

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
        >>> sf.neural.SHARNN(10, 4, 1)(torch.tensor([[1, 2, 3]])).shape
        torch.Size([1, 3, 10])
        """
        return self.read(tokens)[0]

    def read(
        self, tokens: Tensor, state: list[list[Tensor]] | None = None
    ) -> tuple[Tensor, list[list[Tensor]]]:
        """Read a piece of a text, with the same logits as if it were read whole.

        Parameters
        ----------
        tokens : torch.Tensor
            int64 of shape [batch, length].
        state : list, optional
            What the call for the piece before returned.

        Returns
        -------
        logits : torch.Tensor
            Of shape [batch, length, vocabulary].
        state : list
            From which to read on. No gradient passes through it.

        References
        ----------
        Chapter 13 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> import torch
        >>> model = sf.neural.SHARNN(10, 4, 1)
        >>> logits, state = model.read(torch.tensor([[1, 2, 3]]))
        >>> model.read(torch.tensor([[4]]), state)[0].shape
        torch.Size([1, 1, 10])
        """
        check_tokens(tokens, "tokens", self.vocabulary)
        x = self.embedding(tokens)
        new_state = []
        for block, old in zip(self.blocks, state or [[]] * self.layers, strict=True):
            x, new = block(x, old)
            new_state.append(new)
        return functional.linear(x, self.embedding.weight, self.output_bias), new_state

    def fold(self) -> None:
        """Replace the matrix behind each value gate by the vector that it makes.

        The logits stay the same. An optimiser made before the call no longer fits the model.

        References
        ----------
        Chapter 13 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> model = sf.neural.SHARNN(10, 4, 1)
        >>> model.fold()
        >>> sum(weights.numel() for weights in model.parameters())
        370
        """
        for head in [module for module in self.modules() if isinstance(module, _Head)]:
            head.value_gate = nn.Parameter(head.value_scale().detach())
            head.value_maker = None


def _headed_layers(chosen: Iterable[int] | None, layers: int) -> set[int]:
    if chosen is None:
        return {max(layers - 1, 1)}
    if not isinstance(chosen, Iterable):
        raise TypeError(f"attention_layers must be a list of layers, not {chosen!r}")
    headed = {checks.count(layer, "each of attention_layers", 1) for layer in chosen}
    if max(headed, default=0) > layers:
        raise ValueError(f"attention_layers names layer {max(headed)} of only {layers}")
    return headed
