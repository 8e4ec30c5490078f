"""Two ways to teach a network: a stream read in order, and a fixed set of facts."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from santafe._process import SantaFe
from santafe._utils import checks
from santafe._utils.arrays import Floats
from santafe.neural._adam import Adam
from santafe.neural._calling import logits_of, mode
from santafe.neural._data import IGNORED, SantaFeDataset, Statements
from santafe.neural._devices import device_of
from santafe.neural._encoding import ASK, USUAL, Encoding
from santafe.neural._remembered_encoding import TRAINED_WITH, encoding_for, remember

_WARM_UP = 0.05


def train(
    model: nn.Module,
    process: Statements,
    T: float | None = None,
    encoding: Encoding = USUAL,
    *,
    rate: float = 0.01,
    batch_size: float = 64,
    epochs: float = 1,
    context: float = 1,
    next_token: bool = False,
    on_step: Callable[[], object] | None = None,
) -> Floats:
    """Train a network, in place and on its device, on the first `T` statements in order.

    The optimiser is Adam. Its rate rises linearly over the first twentieth of the steps and
    then falls linearly to zero, so a shorter run is not the beginning of a longer one.

    Parameters
    ----------
    model : torch.nn.Module
        As for :func:`evaluate`.
    process : SantaFe or (k, z)
        The source, or a pair of arrays: facts, which count from 1, and their bits.
    T : int, optional
        The number of statements. By default, the whole of the arrays.
    encoding : Encoding
        By default the model's own: that of its last training, or else that which it was given
        by :func:`network`, or else ``Encoding()``. The model remembers it for :func:`evaluate`.
    rate : float
        The highest learning rate.
    batch_size, context : int
        As for :class:`SantaFeDataset`.
    epochs : int
        The number of passes.
    next_token : bool
        Predict every token. Otherwise the softmax is over the two answers alone.
    on_step : callable, optional
        Called after each step, such as the `update` of a progress bar.

    Returns
    -------
    numpy.ndarray
        The loss of each step, in bits a target, before the model learned from it.

    References
    ----------
    Chapter 14 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> process = sf.SantaFe(sf.Multiperiodic(c=1), seed=0)
    >>> model = sf.neural.network("lstm", 8)
    >>> sf.neural.train(model, process, 640).shape
    (10,)
    >>> k, z = [1, 2, 1, 3], [0, 1, 0, 0]
    >>> sf.neural.train(model, (k, z), epochs=3).shape
    (3,)
    """
    encoding = encoding_for(model, encoding)
    data = SantaFeDataset(
        process, T, encoding, batch_size=batch_size, context=context, next_token=next_token
    )
    epochs, device = checks.count(epochs, "epochs", 1), device_of(model)
    if (context > 1 or next_token) and _sees_ahead(model):
        raise ValueError(
            "model looks at later tokens, so with next_token or a context above 1 "
            "it would read its targets"
        )

    def loss(batch: tuple[Tensor, Tensor]) -> Tensor:
        inputs, targets = batch
        counted = max(1, int((targets != IGNORED).sum()))
        logits = logits_of(model, inputs.to(device), encoding.vocabulary if next_token else 2)
        logits = (logits if next_token else logits[..., :2]).flatten(0, 1)
        return F.cross_entropy(logits, targets.to(device).flatten(), reduction="sum") / counted

    batches = itertools.chain.from_iterable(itertools.repeat(data, epochs))
    return _descend(model, encoding, map(loss, batches), epochs * len(data), rate, on_step)


def memorize(
    model: nn.Module,
    process: SantaFe,
    facts: ArrayLike,
    steps: float,
    encoding: Encoding = USUAL,
    *,
    rate: float = 0.01,
    batch_size: float = 1024,
    weights: ArrayLike | None = None,
    seed: int = 0,
    on_step: Callable[[], object] | None = None,
) -> Floats:
    """Drill a network on a fixed set of facts, to find how many it can hold.

    Afterwards, ``evaluate(model, process, depth=n)`` gives the bits stored about the facts
    1 to n. The optimiser is that of :func:`train`.

    Parameters
    ----------
    model : torch.nn.Module
        As for :func:`evaluate`.
    process : SantaFe
        Supplies the knowledge. Its narration plays no part.
    facts : int or array
        A number n stands for the facts 1 to n.
    steps : int
        The number of updates.
    encoding : Encoding
        By default the model's own, as for :func:`train`.
    rate : float
        The highest learning rate.
    batch_size : int
        If the facts fit in a batch, every step uses them all. Otherwise it draws this many,
        with replacement.
    weights : array, optional
        How much each fact matters, in any unit. By default they all matter alike.
    seed : int
        Chooses the draws.
    on_step : callable, optional
        Called after each step.

    Returns
    -------
    numpy.ndarray
        The loss of each step, in bits a fact.

    References
    ----------
    Chapters 14 and 15 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> process = sf.SantaFe(sf.Multiperiodic(c=1), seed=0)
    >>> model = sf.neural.network("lstm", 16, sf.neural.Encoding(digits=1))
    >>> losses = sf.neural.memorize(model, process, facts=16, steps=60, rate=0.04)
    >>> round(sf.neural.evaluate(model, process, depth=16).bits_stored)
    16
    """
    encoding = encoding_for(model, encoding)
    checks.instance(process, SantaFe, "process")
    k = checks.counts(facts, "facts", 1)
    if k.ndim > 1 or not k.size:
        raise ValueError("facts must be a number, or a list of at least one fact")
    if not k.ndim:
        encoding.questions(k)  # refuses a number past the last name, before it fills memory
        k = checks.counts(range(1, int(k) + 1), "facts")
    shares = _shares(weights, k.size)
    steps, batch_size = (
        checks.count(steps, "steps"),
        checks.count(batch_size, "batch_size", 1),
    )
    random, device = np.random.default_rng(checks.whole(seed, "seed")), device_of(model)
    questions = encoding.questions(k).to(device)
    answers = torch.tensor(process.knowledge(k), dtype=torch.int64, device=device)

    def costs(chosen: Tensor | slice) -> Tensor:
        logits = logits_of(model, questions[chosen])[:, -1, :2]
        return F.cross_entropy(logits, answers[chosen], reduction="none")

    cumulative = shares.cumsum()
    cumulative /= cumulative[-1]

    def draw() -> NDArray[np.intp]:
        if weights is None:
            return random.choice(k.size, batch_size)
        # As `choice` would, but it checks and sums all the shares at every call.
        return cumulative.searchsorted(random.random(batch_size), side="right")

    def losses() -> Iterator[Tensor]:
        weighting = torch.tensor(shares, dtype=torch.float32, device=device)
        for _ in range(steps):
            if k.size <= batch_size:
                yield (weighting * costs(slice(None))).sum()
            else:
                yield costs(torch.from_numpy(draw()).to(device)).mean()

    return _descend(model, encoding, losses(), steps, rate, on_step)


def checked_rate(rate: float) -> float:
    rates = checks.positive(rate, "rate")
    if rates.ndim or rates > 1:
        raise ValueError(f"rate must be a number above 0 and at most 1, not {rate}")
    return float(rates)


def _shares(weights: ArrayLike | None, size: int) -> Floats:
    values = np.ones(size) if weights is None else checks.positive(weights, "weights")
    if values.shape != (size,) or np.isinf(values).any():
        raise ValueError(f"weights must be {size:,} finite numbers, one for each fact")
    scaled: Floats = values / values.max()  # or the sum could overflow
    return scaled / math.fsum(scaled)


def _sees_ahead(model: nn.Module) -> bool:
    tokens = torch.tensor([[ASK, 0], [ASK, 1]], device=device_of(model))
    with mode(model, training=False):
        # One at a time, so that a causal model does the very same arithmetic twice.
        first, second = (logits_of(model, row[None])[0, 0] for row in tokens)
    return not torch.allclose(first, second, rtol=1e-6, atol=1e-7, equal_nan=True)


def _descend(
    model: nn.Module,
    encoding: Encoding,
    losses: Iterable[Tensor],
    steps: int,
    rate: float,
    on_step: Callable[[], object] | None,
) -> Floats:
    """`losses` is lazy: each is computed with the weights that the step before it left."""
    rate, rising = checked_rate(rate), math.ceil(_WARM_UP * steps)
    optimizer = Adam(model)
    # Kept on the device: reading a loss would make every step wait for a GPU.
    history = torch.zeros(steps, device=device_of(model))
    with mode(model, training=True):
        for step, loss in enumerate(losses):
            height = min((step + 1) / rising, (steps - step) / (steps - rising + 1))
            optimizer.step(loss, rate * height)
            if not step:  # not before, since a call that fails teaches nothing
                remember(model, TRAINED_WITH, encoding)
            history[step] = loss.detach()
            if on_step:
                on_step()
    nats: Floats = history.cpu().double().numpy()
    return nats / math.log(2)
