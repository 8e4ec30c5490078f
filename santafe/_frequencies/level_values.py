"""A user's periods or hands, given as a list or as a rule, read into an array on demand."""

import contextlib
import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

import numpy as np

from santafe._utils import checks
from santafe._utils.arrays import INT_MAX, Ints

ListOrRule = Callable[[int], Any] | Sequence[Any] | np.ndarray[Any, Any]

MAX_LEVELS = 2**22
_BATCH = 2**12
# A rule like 2**r is read no further than this, since a million such periods take hours.
_MAX_BITS = 2**14


class LevelValues:
    """Entries 1, 2, ... of `periods` or `hands`. Periods end at their first 1."""

    def __init__(self, source: ListOrRule, name: str) -> None:
        self._name = name
        self._values = np.empty(0, dtype=np.int64)
        self._outgrown = False
        self._source: Callable[[int], Any] | list[Any]
        if callable(source):
            self._source = source
            self.first(1)
            return
        if isinstance(source, np.ndarray):
            source = source.tolist()
        if not isinstance(source, Sequence) or isinstance(source, str | bytes):
            raise TypeError(
                f"{name} must be a list or a function of r, not {reprlib.repr(source)}"
            )
        if not 1 <= len(source) <= MAX_LEVELS:
            raise ValueError(
                f"{name} must have 1 to {MAX_LEVELS:,} entries, not {len(source):,}"
            )
        self._source = list(source)
        values = self._convert(self._source, 1)
        if name == "periods" and (values == 1).any():
            values = values[: values.argmin() + 1]
        self._values = values

    def __repr__(self) -> str:
        if isinstance(self._source, list):
            return reprlib.repr(self._opening(7))
        return f"<rule: {', '.join(map(reprlib.repr, self._opening(4)))}, ...>"

    @property
    def listed(self) -> int:
        """The length of a list, and 0 for a rule."""
        return self._values.size if isinstance(self._source, list) else 0

    @property
    def ended(self) -> bool:
        """Whether a period of 1 has been met."""
        return self._name == "periods" and 1 in self._values[-1:]

    def exact(self, r: int) -> int:
        """Entry r, which `first` would cap at INT_MAX."""
        source = self._source
        return int(source[r - 1] if isinstance(source, list) else source(r))

    def first(self, n: int) -> Ints:
        """Entries 1 to n, or as many of them as there are."""
        values, rule = self._values, self._source
        if values.size >= n or isinstance(rule, list) or self.ended or self._outgrown:
            return values[:n]
        batches = [values]
        for low in range(values.size + 1, n + 1, _BATCH):
            read = map(rule, range(low, min(low + _BATCH, n + 1)))
            entries = list(_through_last(read) if self._name == "periods" else read)
            batches.append(self._convert(entries, low))
            if self._name == "periods" and _is_last(entries[-1]):
                break
        self._values = values = np.concatenate(batches)
        self._outgrown = bool(values[-1] == INT_MAX and _is_last(entries[-1]))
        return values

    def require(self, n: int) -> Ints:
        """Entries 1 to n, or up to the end of the alphabet."""
        values = self.first(min(n, MAX_LEVELS))
        if values.size < n and not self.ended:
            self.refuse(n)
        return values

    def refuse(self, r: int) -> NoReturn:
        if self._outgrown:
            raise ValueError(
                f"periods given as a rule are read until they pass 2**{_MAX_BITS}, as they do "
                f"at r = {self._values.size:,}, and this request needs more; all periods from "
                "2**63 on give the same tokens, so let the rule stop growing"
            )
        if not self.listed:
            raise ValueError(
                f"{self._name} given as a rule are read up to r = {MAX_LEVELS:,}, and this "
                "request needs more; Multiperiodic(c=...) alone has no such limit"
            )
        raise ValueError(
            f"the list of {self._name} runs out: it has {self.listed:,} entries and "
            f"entry {r:,} is needed; give more, or end the periods with 1"
        )

    def _opening(self, n: int) -> list[int]:
        return [self.exact(r) for r in range(1, self.first(n).size + 1)]

    def _convert(self, entries: list[Any], low: int) -> Ints:
        kinds = set(map(type, entries))
        if kinds <= {int, np.int64} or kinds <= {float, np.float64}:
            with contextlib.suppress(ValueError, OverflowError, TypeError):
                return checks.counts(np.array(entries, dtype=kinds.pop()), self._name, 1)
        # One by one, to name the entry at fault and to cap periods past int64.
        check = checks.whole if self._name == "periods" else checks.count
        checked = (check(x, f"{self._name} at r = {r}", 1) for r, x in enumerate(entries, low))
        return np.array([min(x, INT_MAX) for x in checked], dtype=np.int64)


def _is_last(period: Any) -> bool:
    """A rule need not be defined after the period 1, nor affordable after a vast one."""
    if type(period) is int:
        return period == 1 or period.bit_length() > _MAX_BITS
    # An array is no period, and is refused by name when it is converted.
    return bool(period == 1) if getattr(period, "ndim", 0) == 0 else True


def _through_last(periods: Iterable[Any]) -> Iterable[Any]:
    for period in periods:
        yield period
        if _is_last(period):
            return
