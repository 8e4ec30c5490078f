"""One run of a sweep: its settings, and what it measured."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Run:
    """A row of the table that :func:`sweep` makes. ``pandas.DataFrame`` takes a list of them.

    Attributes
    ----------
    model : str
        The name of the family, or of your own model.
    c : Fraction or None
        The parameter of the clock, or of your own narration if it has one.
    N : int
        The number of parameters.
    T : int
        The number of statements.
    seed : int
        Chooses both the knowledge and the first weights.
    width : int
        The network's width.
    layers : int or None
        Its depth, or None for your own model.
    digits : int
        The length of a fact's name, in base 16.
    epochs : int
        The number of passes.
    batch_size : int
        The statements in a step.
    rate : float
        The highest learning rate.
    loss : float
        The error rate on an endless test.
    optimal_error : float
        The error rate of a perfect memory after the same statements.
    bits : float
        The cross entropy, in bits a statement.
    bits_stored : float
        As in :class:`Evaluation`.
    narration : str or None
        The name of your own narration, or None for the clock with aligned hands.
    narration_fingerprint, model_fingerprint : str or None
        Digests by which a table knows your own narration and model again.

    References
    ----------
    Chapter 14 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> [run] = sf.neural.sweep("lstm", T=18, width=4, digits=1)
    >>> run.N, run.optimal_error
    (331, 0.0625)
    """

    model: str
    c: Fraction | None
    N: int
    T: int
    seed: int
    width: int
    layers: int | None
    digits: int
    epochs: int
    batch_size: int
    rate: float
    loss: float
    optimal_error: float
    bits: float
    bits_stored: float
    narration: str | None = None
    narration_fingerprint: str | None = None
    model_fingerprint: str | None = None
