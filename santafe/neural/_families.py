"""Networks of any width, sized and seeded for questions about facts."""

import bisect
import pkgutil
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from santafe._network_registry import NETWORKS
from santafe._utils import checks
from santafe._utils.memory import require_memory
from santafe.neural._calling import num_parameters
from santafe.neural._devices import seeded
from santafe.neural._encoding import USUAL, Encoding
from santafe.neural._fingerprints import model_fingerprint
from santafe.neural._model import Model
from santafe.neural._remembered_encoding import BUILT_FOR, remember

Factory = Callable[[int, Encoding], nn.Module]

_NARROWEST, _WIDEST = 2, 2**15
_DEEPEST = 1000
_BYTES_A_PARAMETER = 16  # itself, its gradient and Adam's two averages


def network(
    model: str,
    width: float = 32,
    encoding: Encoding = USUAL,
    *,
    layers: float | None = None,
    context: float = 1,
    seed: int = 0,
) -> nn.Module:
    """A fresh network, without the parts that questions about facts would never use.

    Its table of positions is as short as it can be, and ALBERT has no head for pairs of
    sentences, so that the count of parameters is a fair size. The Transformer and ALBERT have
    four heads, or two or one if four do not divide the width.

    Parameters
    ----------
    model : str
        A family, such as "lstm", "sha-rnn", "transformer" or "albert".
    width : int
        The length of the vector at each place.
    encoding : Encoding
        Sets the vocabulary and the length of a statement. By default, ``Encoding()``.
    layers : int, optional
        By default 1, or for ALBERT 2, which share one block.
    context : int
        The most statements that it will read in a row.
    seed : int
        Chooses the first weights. PyTorch's own generator is left as it was.

    Returns
    -------
    torch.nn.Module
        Ready for :func:`train` or :func:`memorize`, which take its encoding as their default.

    References
    ----------
    Chapter 14 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> sum(weights.numel() for weights in sf.neural.network("lstm", 8).parameters())
    899
    """
    checks.instance(encoding, Encoding, "encoding")
    width = checked_width(width)
    family = NamedFamily(model, layers, checks.count(context, "context", 1))
    require_room(family.size(width, encoding))
    with seeded(checks.count(seed, "seed")):
        built = family.build(width, encoding)
    remember(built, BUILT_FOR, encoding)
    return built


class Family(ABC):
    """A network for each width, and what a sweep records of it."""

    name: str
    layers: int | None = None
    rate: float = Model._usual_rate

    @abstractmethod
    def build(self, width: int, encoding: Encoding) -> nn.Module: ...

    def fingerprint(self, width: int, encoding: Encoding) -> str | None:
        """None if the name says it all."""
        return None

    def size(self, width: int, encoding: Encoding) -> int:
        return self._size_without_memory(width, encoding)

    def nearest_width(self, N: int, encoding: Encoding) -> int:
        """The width whose number of parameters is closest to N in ratio."""
        widths = range(_NARROWEST, _WIDEST + 1)
        count = partial(self._size_without_memory, encoding=encoding)
        if not count(widths[0]) <= N <= count(widths[-1]):
            raise ValueError(
                f"N must lie between {count(widths[0]):,} and {count(widths[-1]):,} "
                f"for {self.name}, not {N:,}"
            )
        above = widths[bisect.bisect_left(widths, N, lo=1, key=count)]
        return above if count(above - 1) * count(above) < N * N else above - 1

    def _size_without_memory(self, width: int, encoding: Encoding) -> int:
        with torch.device("meta"), _WithoutNormalDraws():
            return num_parameters(self.build(width, encoding))


class NamedFamily(Family):
    """One of the registry's."""

    layers: int

    def __init__(self, name: str, layers: float | None, context: int = 1) -> None:
        if not isinstance(name, str) or name not in NETWORKS:
            raise ValueError(
                f"model must be one of {', '.join(NETWORKS)}, not {reprlib.repr(name)}"
            )
        self._kind: type[Model] = pkgutil.resolve_name(NETWORKS[name])
        self.name, self.rate, self._context = name, self._kind._usual_rate, context
        self.layers = (
            self._kind._usual_layers if layers is None else _at_most(layers, "layers", _DEEPEST)
        )

    def build(self, width: int, encoding: Encoding) -> nn.Module:
        length = self._context * (encoding.digits + 2) - 1
        return self._kind._for_facts(encoding.vocabulary, width, self.layers, length)


class OwnFamily(Family):
    """A user's function of the width and the encoding."""

    def __init__(self, name: str, factory: Factory, layers: float | None) -> None:
        if isinstance(factory, nn.Module) or not callable(factory):
            raise TypeError(
                "model must be a name, or a function of (width, encoding) that makes a fresh "
                f"network for each run, not a {type(factory).__name__}"
            )
        if layers is not None:
            raise ValueError(f"layers is for the named families: {name} sets its own depth")
        self.name, self._factory = name, factory

    def build(self, width: int, encoding: Encoding) -> nn.Module:
        try:
            built = self._factory(width, encoding)
        except Exception as error:
            error.add_note(f"in the call {self.name}({width}, {encoding})")
            raise
        checks.instance(built, nn.Module, f"what {self.name} returns")
        return built

    def fingerprint(self, width: int, encoding: Encoding) -> str:
        return model_fingerprint(partial(self.build, width, encoding), encoding)

    def size(self, width: int, encoding: Encoding) -> int:
        with seeded(0):  # in memory, since not all code runs on the meta device
            return num_parameters(self.build(width, encoding))


class _WithoutNormalDraws(TorchFunctionMode):
    """On the meta device they fill nothing, yet take seconds to import PyTorch's compiler."""

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return kwargs["tensor"] if func is nn.init.normal_ else func(*args, **kwargs or {})


def require_room(N: int) -> None:
    require_memory(_BYTES_A_PARAMETER * N, f"a network of {N:,} parameters")


def checked_width(width: float) -> int:
    return _at_most(width, "width", _WIDEST)


def _at_most(value: float, name: str, limit: int) -> int:
    if (number := checks.count(value, name, 1)) > limit:
        raise ValueError(f"{name} must be at most {limit:,}, not {number:,}")
    return number
