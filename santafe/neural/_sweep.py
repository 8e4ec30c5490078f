"""Many runs, each on a fresh network."""

import itertools
import math
import os
from collections.abc import Callable, Iterable
from dataclasses import asdict
from fractions import Fraction
from typing import Any, TypeVar

import torch

from santafe._narrations.multiperiodic import Multiperiodic
from santafe._process import SantaFe
from santafe._utils import checks
from santafe._utils.progress import Bar
from santafe.neural import _families
from santafe.neural._encoding import Encoding
from santafe.neural._evaluation import evaluate
from santafe.neural._runs import Run, Settings
from santafe.neural._table import Table
from santafe.neural._training import checked_rate, train

_Value = TypeVar("_Value")

_USUAL_TIMES = tuple(2**power for power in range(10, 19))
_USUAL_WIDTH = 32
_FEWEST_DIGITS, _MOST_DIGITS = 3, 6  # the test asks about every name
_MOST_RUNS = 10**5


def sweep(
    model: str | Iterable[str] = "lstm",
    *,
    c: float | Fraction | Iterable[float | Fraction] = 1,
    T: float | Iterable[float] = _USUAL_TIMES,
    seed: int | Iterable[int] = 0,
    width: float | Iterable[float] | None = None,
    N: float | Iterable[float] | None = None,
    layers: float | None = None,
    digits: float | None = None,
    epochs: float = 1,
    batch_size: float = 64,
    rate: float | None = None,
    device: str | torch.device = "cpu",
    table: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> list[Run]:
    """Train and evaluate a fresh network for each combination of model, c, size, seed and T.

    Each of those five takes one value or several. The runs come back in that order.

    Parameters
    ----------
    model, layers
        As for :func:`network`.
    c : float or Fraction
        The source is ``SantaFe(Multiperiodic(c), seed)``.
    T : int
        By default the powers of two from 1,024 to 262,144.
    seed : int
        Chooses both the knowledge and the first weights.
    width, N : int, optional
        The size, as a width (32 by default) or as the nearest possible number of parameters.
    digits : int, optional
        The length of a fact's name in base 16, at most 6. By default the fewest, from 3 up,
        that name every fact in every run's training data.
    epochs, batch_size, rate
        As for :func:`train`. Each family has its own default rate.
    device : str
        "cpu", or a GPU such as "cuda" or "cuda:1".
    table : path, optional
        A CSV file that gains a row as each run ends. Runs that it already holds are not
        repeated. A file that holds anything but runs of this sweep is refused.
    progress : bool
        Show a progress bar on standard error.
    """
    place = _checked_device(device)
    slopes = _axis(c, "c", checks.slope)
    times = _axis(T, "T", lambda value: checks.count(value, "T", 1))
    seeds = _axis(seed, "seed", lambda value: checks.count(value, "seed"))
    encoding = _encoding(digits, max(slopes), max(times))
    routine = checks.count(epochs, "epochs", 1), checks.count(batch_size, "batch_size", 1)

    plan: list[Settings] = []
    for name in _axis(model, "model", _family):
        depth = _families.depth(name, layers)
        peak = _families.defaults(name).rate if rate is None else checked_rate(rate)
        sizes = _sizes(name, width, N, depth, encoding)
        if len(plan) + len(slopes) * len(sizes) * len(seeds) * len(times) > _MOST_RUNS:
            raise ValueError(f"these values make more than {_MOST_RUNS:,} runs")
        plan += [
            Settings(name, slope, sizes[w], t, s, w, depth, encoding.digits, *routine, peak)
            for slope, w, s, t in itertools.product(slopes, sizes, seeds, times)
        ]

    file = None if table is None else Table(table, plan)
    runs = dict(file.runs) if file else {}
    total, done = sum(map(_steps, plan)), sum(map(_steps, runs))
    with Bar(total=total, initial=done, unit="step", disable=not progress) as bar:
        for settings in plan:
            if settings not in runs:
                bar.set_description(f"{settings.model}, T = {settings.T:,}", refresh=False)
                runs[settings] = _run(settings, place, bar.update)
                if file:
                    file.add(runs[settings])
    return [runs[settings] for settings in plan]


def _run(run: Settings, device: torch.device, on_step: Callable[[], object]) -> Run:
    process, encoding = SantaFe(Multiperiodic(run.c), run.seed), Encoding(run.digits)
    model = _families.network(run.model, run.width, encoding, layers=run.layers, seed=run.seed)
    try:
        train(
            model.to(device),
            process,
            run.T,
            encoding,
            rate=run.rate,
            batch_size=run.batch_size,
            epochs=run.epochs,
            on_step=on_step,
        )
        test = evaluate(model, process, run.T, encoding)
    except torch.cuda.OutOfMemoryError as error:
        raise MemoryError(f"{device} ran out of memory: lower the size or the batch") from error
    return Run(
        **asdict(run),
        loss=test.error,
        optimal_error=test.optimal_error,
        bits=test.cross_entropy,
        bits_stored=test.bits_stored,
    )


def _steps(run: Settings) -> int:
    return run.epochs * math.ceil(run.T / run.batch_size)


def _family(model: str) -> str:
    _families.defaults(model)
    return model


def _axis(values: Any, name: str, check: Callable[[Any], _Value]) -> list[_Value]:
    """The distinct values, in the order given."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    listed = list(itertools.islice(values, _MOST_RUNS + 1)) if several else [values]
    if not 1 <= len(listed) <= _MOST_RUNS:
        raise ValueError(f"{name} must have from 1 to {_MOST_RUNS:,} values")
    return list(dict.fromkeys(map(check, listed)))


def _sizes(model: str, width: Any, N: Any, layers: int, encoding: Encoding) -> dict[int, int]:
    """Each width, and its number of parameters."""
    if N is None:
        widths = _axis(
            _USUAL_WIDTH if width is None else width, "width", _families.checked_width
        )
    elif width is None:
        targets = _axis(N, "N", lambda value: checks.count(value, "N", 1))
        widths = [_families.nearest_width(model, n, layers, encoding) for n in targets]
    else:
        raise ValueError("give the size as either width or N, not both")
    sizes = {w: _families.size(model, w, layers, encoding) for w in widths}
    _families.require_room(max(sizes.values()))
    return sizes


def _encoding(digits: float | None, c: Fraction, T: int) -> Encoding:
    facts = Multiperiodic(c).num_types(T)
    needed = math.ceil((facts - 1).bit_length() / 4)
    chosen = (
        max(needed, _FEWEST_DIGITS) if digits is None else checks.count(digits, "digits", 1)
    )
    if needed > min(chosen, _MOST_DIGITS):
        remedy = f"digits must be at least {needed}"
        raise ValueError(
            f"at c = {float(c):g}, {T:,} statements hold {facts:,} facts: "
            + (remedy if needed <= _MOST_DIGITS else f"the most is {16**_MOST_DIGITS:,}")
        )
    if chosen > _MOST_DIGITS:
        raise ValueError(f"digits must be at most {_MOST_DIGITS}, not {chosen}")
    return Encoding(chosen)


def _checked_device(name: str | torch.device) -> torch.device:
    try:
        device = torch.device(name)
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise ValueError(f"device must be cpu, cuda, or a GPU such as cuda:1, not {name!r}")
    if device.type == "cuda":
        if not torch.cuda.is_available():
            cause = (
                "finds no GPU" if torch.backends.cuda.is_built() else "was built without CUDA"
            )
            raise ValueError(f"device {device} is not available: this PyTorch {cause}; use cpu")
        if (device.index or 0) >= (found := torch.cuda.device_count()):
            raise ValueError(f"device {device} is not available: the last is cuda:{found - 1}")
    return device
