"""Many runs, each on a fresh network."""

import itertools
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch

from santafe._narrations import as_narration
from santafe._narrations.base import Narration
from santafe._process import SantaFe
from santafe._utils import checks
from santafe._utils.arrays import Ints
from santafe._utils.progress import Bar
from santafe._utils.resumable_table import Row
from santafe.neural import _devices, _families
from santafe.neural._encoding import Encoding
from santafe.neural._evaluation import evaluate
from santafe.neural._families import Factory, Family, NamedFamily, OwnFamily
from santafe.neural._runs import Run
from santafe.neural._sources import ClockSource, OwnSource, Source, digits_for
from santafe.neural._sweep_table import open_table
from santafe.neural._training import checked_rate, train

_Value = TypeVar("_Value")
_Model = str | Factory
_Narration = Narration | Ints

_USUAL_TIMES = tuple(2**power for power in range(10, 19))
_USUAL_WIDTH = 32
_MOST_RUNS = 10**5


class _Job(NamedTuple):
    family: Family
    narration: Narration
    settings: Row  # the fields of a Run that are known before it

    @property
    def steps(self) -> int:
        run = self.settings
        return int(run["epochs"]) * math.ceil(int(run["T"]) / int(run["batch_size"]))


def sweep(
    model: _Model | Iterable[_Model] | Mapping[str, Factory] = "lstm",
    *,
    c: float | Fraction | Iterable[float | Fraction] = 1,
    narration: _Narration | Iterable[_Narration] | Mapping[str, _Narration] | None = None,
    T: float | Iterable[float] = _USUAL_TIMES,
    seed: int | Iterable[int] = 0,
    width: float | Iterable[float] | None = None,
    N: float | Iterable[float] | None = None,
    layers: float | None = None,
    digits: float | None = None,
    epochs: float | Iterable[float] = 1,
    batch_size: float = 64,
    rate: float | None = None,
    device: str | torch.device = "cpu",
    table: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> list[Run]:
    """Train and test a fresh network for each combination of some settings.

    The model, `c` or `narration`, the size, `epochs`, `seed` and `T` each take one value or
    several. The runs come back in that order.

    Parameters
    ----------
    model : str, callable, list or dict
        A family of :func:`network`, or your own function of ``(width, encoding)`` that returns
        a new module, as :func:`evaluate` describes. A dict gives such functions their names.
    c : float or Fraction
        The source is ``SantaFe(Multiperiodic(c), seed)``.
    narration : Narration, numpy.ndarray, list or dict, optional
        Takes the place of that clock, with the same tokens for every seed. A dict gives names.
    T : int
        The statements to train on; by default the powers of two from 1,024 to 262,144.
    seed : int
        Chooses the knowledge, the first weights and any dropout.
    width, N : int, optional
        The size, as a width (32 by default) or as the nearest possible number of parameters.
        For `N`, your own model must grow with the width, and be ready to be built on the meta
        device at any width from 2 to 32,768.
    layers : int, optional
        As for :func:`network`.
    digits : int, optional
        The length of a fact's name in base 16, at most 6. By default the fewest, from 3 up,
        that name every fact in every run's training data. Under `narration`, the largest facts
        may go without while they add less than 1% to the optimal error.
    epochs, batch_size : int
        As for :func:`train`.
    rate : float, optional
        The highest learning rate. Each family has its own default, and your model 0.01.
    device : str or torch.device
        Any that PyTorch knows, such as "cpu", "cuda:1" or "mps".
    table : path, optional
        A CSV file that gains a row as each run ends. Runs that it already holds are not
        repeated. A file that holds anything but runs of this sweep is refused.
    progress : bool
        Show a progress bar on standard error.

    Returns
    -------
    list of Run
        One :class:`Run` for each combination. :func:`exponents` fits lines through them.

    References
    ----------
    Chapter 14 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> def deep(width, encoding):
    ...     return sf.neural.LSTM(encoding.vocabulary, width, layers=2)
    >>> runs = sf.neural.sweep(deep, narration=sf.IID(c=1), T=64, width=4, epochs=[1, 2])
    >>> [(run.model, run.N, run.epochs) for run in runs]
    [('deep', 491, 1), ('deep', 491, 2)]
    """
    place = _devices.checked_device(device)
    times, seeds, passes = _counts(T, "T"), _counts(seed, "seed", 0), _counts(epochs, "epochs")
    sources = _sources(c, narration, max(times))
    asked = None if digits is None else checks.count(digits, "digits", 1)
    encoding = Encoding(digits_for(sources, max(times), asked))
    batch_size = checks.count(batch_size, "batch_size", 1)
    sizes = {family: _sizes(family, width, N, encoding) for family in _models(model, layers)}
    networks = sum(map(len, sizes.values()))
    if networks * len(sources) * len(passes) * len(seeds) * len(times) > _MOST_RUNS:
        raise ValueError(f"these values make more than {_MOST_RUNS:,} runs")

    fingerprint = cache(lambda source, end: source.fingerprint(end, encoding))
    jobs = []
    for family, shapes in sizes.items():
        shared = {
            "model": family.name,
            "layers": family.layers,
            "digits": encoding.digits,
            "batch_size": batch_size,
            "rate": family.rate if rate is None else checked_rate(rate),
        }
        for source, shape, e, s, t in itertools.product(sources, shapes, passes, seeds, times):
            data = {
                "c": source.c,
                "narration": source.name,
                "narration_fingerprint": fingerprint(source, t),
            }
            settings = shared | shape | data | {"epochs": e, "seed": s, "T": t}
            jobs.append(_Job(family, source.narration, settings))
    return _run_all(jobs, place, table, progress)


def _run_all(
    jobs: list[_Job], device: torch.device, path: str | os.PathLike[str] | None, progress: bool
) -> list[Run]:
    table = None if path is None else open_table(path, [job.settings for job in jobs])
    total = sum(job.steps for job in jobs)
    done = sum(job.steps for job in jobs if table and job.settings in table)
    runs = []
    with Bar(total=total, initial=done, unit="step", disable=not progress) as bar:
        for job in jobs:
            bar.set_description(f"{job.family.name}, T = {job.settings['T']:,}", refresh=False)
            run = partial(_run, job, device, bar.update)
            [results] = table.resume(job.settings, run) if table else run()
            runs.append(Run(**job.settings | results))
    return runs


def _run(job: _Job, device: torch.device, on_step: Callable[[], object]) -> list[Row]:
    run = job.settings
    process, encoding = SantaFe(job.narration, run["seed"]), Encoding(run["digits"])
    routine = {name: run[name] for name in ("rate", "batch_size", "epochs")}
    with _devices.seeded(run["seed"], device), _devices.explaining_full_memory(device):
        model = job.family.build(run["width"], encoding).to(device)
        train(model, process, run["T"], encoding, **routine, on_step=on_step)
        test = evaluate(model, process, run["T"], encoding)
    return [
        {
            "loss": test.error,
            "optimal_error": test.optimal_error,
            "bits": test.cross_entropy,
            "bits_stored": test.bits_stored,
        }
    ]


def _models(model: Any, layers: float | None) -> list[Family]:
    def name_of(value: Any) -> Any:
        function = getattr(value, "func", value)  # inside a functools.partial
        return value if isinstance(value, str) else _name_of_function(function)

    if isinstance(model, Mapping):
        return [OwnFamily(*pair, layers) for pair in _named(model, "model", name_of).items()]
    models = [model] if callable(model) else model  # nn.Sequential is also iterable
    return [
        NamedFamily(value, layers) if isinstance(value, str) else OwnFamily(name, value, layers)
        for name, value in _named(models, "model", name_of).items()
    ]


def _name_of_function(function: Any) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _sources(c: Any, narration: Any, end: int) -> list[Source]:
    slopes = _axis(c, "c", checks.slope)
    if narration is None:
        return list(map(ClockSource, slopes))
    if slopes != [1]:
        raise ValueError("give the source as either c or narration, not both")

    def checked(value: Any) -> Narration:
        (found := as_narration(value, "narration")).require(end)
        return found

    def name_of(value: Narration) -> str:
        # An address changes from day to day, and a table could then never be resumed.
        text = repr(value)
        return type(value).__name__ if re.search(r" at 0x|\n", text) else text

    if isinstance(narration, Mapping):
        narrations: Any = {name: checked(value) for name, value in narration.items()}
    else:
        listed = [narration] if isinstance(narration, np.ndarray) else narration
        narrations = list(map(checked, _listed(listed, "narration")))
    return [OwnSource(*pair) for pair in _named(narrations, "narration", name_of).items()]


def _sizes(family: Family, width: Any, N: Any, encoding: Encoding) -> list[Row]:
    """The settings that follow from each width."""
    if N is None:
        widths = _axis(
            _USUAL_WIDTH if width is None else width, "width", _families.checked_width
        )
    elif width is None:
        widths = [family.nearest_width(n, encoding) for n in _counts(N, "N")]
    else:
        raise ValueError("give the size as either width or N, not both")
    sizes = {w: family.size(w, encoding) for w in widths}
    _families.require_room(max(sizes.values()))
    return [
        {"width": w, "N": size, "model_fingerprint": family.fingerprint(w, encoding)}
        for w, size in sizes.items()
    ]


def _counts(values: Any, name: str, minimum: int = 1) -> list[int]:
    return _axis(values, name, lambda value: checks.count(value, name, minimum))


def _axis(values: Any, name: str, check: Callable[[Any], _Value]) -> list[_Value]:
    """The distinct values, in the order given."""
    return list(dict.fromkeys(map(check, _listed(values, name))))


def _listed(values: Any, name: str) -> list[Any]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    listed = list(itertools.islice(values, _MOST_RUNS + 1)) if several else [values]
    if not 1 <= len(listed) <= _MOST_RUNS:
        raise ValueError(f"{name} must have from 1 to {_MOST_RUNS:,} values")
    return listed


def _named(values: Any, argument: str, name_of: Callable[[Any], str]) -> dict[str, Any]:
    """The values, by the names under which a table will list them."""
    if isinstance(values, Mapping):
        pairs = _listed(values.items(), argument)
    else:
        pairs = [(name_of(value), value) for value in _listed(values, argument)]
    named: dict[str, Any] = {}
    for name, value in pairs:
        # A spreadsheet would run a name that begins as a formula does.
        if not isinstance(name, str) or not name.isprintable() or name.strip()[:1] in "=+-@":
            raise ValueError(
                f"the name of a {argument} must be a line of text that does not begin with "
                f"=, +, - or @, not {name!r}"
            )
        if (earlier := named.setdefault(name, value)) is not value and earlier != value:
            raise ValueError(f"two of {argument} are called {name}: give a dict, to name each")
    return named
