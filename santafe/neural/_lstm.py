"""The stacked LSTM, and its cell written out."""

from typing import ClassVar

from torch import Tensor, nn

from santafe.neural._model import Model, check_tokens


def lstm_cell(
    x: Tensor, h: Tensor, c: Tensor, W: Tensor, U: Tensor, b: Tensor
) -> tuple[Tensor, Tensor]:
    r"""One step of an LSTM: the new output and cell state.

    Cut :math:`Wx + Uh + b` into four parts :math:`i, f, g, o`, in PyTorch's order. Then

    .. math:: c' = \sigma(f)\,c + \sigma(i) \tanh g, \qquad h' = \sigma(o) \tanh c'.

    This is for reading. The models call PyTorch's kernel, which is tested against it.

    Parameters
    ----------
    x : torch.Tensor
        The input, of shape [..., inputs].
    h, c : torch.Tensor
        The last output and cell state, of shape [..., width].
    W, U, b : torch.Tensor
        The weights, of shapes [4 width, inputs], [4 width, width] and [4 width].

    Returns
    -------
    h, c : torch.Tensor
        The new output and cell state.

    References
    ----------
    Chapter 13 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> import torch
    >>> x, h, c = torch.zeros(1), torch.zeros(1), torch.ones(1)
    >>> W, U, b = torch.zeros(4, 1), torch.zeros(4, 1), torch.zeros(4)
    >>> sf.neural.lstm_cell(x, h, c, W, U, b)
    (tensor([0.2311]), tensor([0.5000]))
    """
    write, keep, candidate, show = (x @ W.T + h @ U.T + b).chunk(4, dim=-1)
    c = keep.sigmoid() * c + write.sigmoid() * candidate.tanh()
    return show.sigmoid() * c.tanh(), c


class LSTM(Model):
    """A stack of LSTMs, each of which reads the outputs of the one below.

    ``model(tokens)`` takes int64 of shape [batch, length] to logits of shape
    [batch, length, vocabulary]. Those at a place are for the token after it.

    Parameters
    ----------
    vocabulary : int
        The number of symbols, which count from 0.
    width : int
        The length of a symbol's vector, and of each layer's cell state.
    layers : int
        The height of the stack.

    References
    ----------
    Chapter 13 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> model = sf.neural.LSTM(vocabulary=10, width=4, layers=1)
    >>> sum(weights.numel() for weights in model.parameters())
    250
    """

    _parts: ClassVar = {"embedding": "tables", "stack": "recurrence", "output": "output"}
    _usual_rate = 0.04

    def __init__(self, vocabulary: int, width: int, layers: int) -> None:
        super().__init__(vocabulary, width, layers)
        self.embedding = nn.Embedding(self.vocabulary, self.width)
        self.stack = nn.LSTM(self.width, self.width, self.layers, batch_first=True)
        self.output = nn.Linear(self.width, self.vocabulary)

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
        >>> sf.neural.LSTM(10, 4, 1)(torch.tensor([[1, 2, 3]])).shape
        torch.Size([1, 3, 10])
        """
        return self.read(tokens)[0]

    def read(
        self, tokens: Tensor, state: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """Read a piece of a text, with the same logits as if it were read whole.

        Parameters
        ----------
        tokens : torch.Tensor
            int64 of shape [batch, length].
        state : tuple, optional
            What the call for the piece before returned.

        Returns
        -------
        logits : torch.Tensor
            Of shape [batch, length, vocabulary].
        state : tuple
            From which to read on. No gradient passes through it.

        References
        ----------
        Chapter 13 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> import torch
        >>> model = sf.neural.LSTM(10, 4, 1)
        >>> logits, state = model.read(torch.tensor([[1, 2, 3]]))
        >>> model.read(torch.tensor([[4]]), state)[0].shape
        torch.Size([1, 1, 10])
        """
        check_tokens(tokens, "tokens", self.vocabulary)
        x, (h, c) = self.stack(self.embedding(tokens), state)
        return self.output(x), (h.detach(), c.detach())
