"""Counts of the types of a text, taken a block at a time."""

from array import array
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from santafe._utils import checks
from santafe._utils.arrays import Ints, shaped
from santafe.text import _exponents
from santafe.text._exponents import Exponent, NoExponent
from santafe.text._tokens import blocks_of

_FEWEST_TOKENS = 1000
_HEAPS_POINTS = 101
_FEWEST_TYPES = 20
# Below this count, a type's rank is mostly luck.
_RELIABLE_COUNT = 10


class Counts:
    """How often each type of a text occurs, and when it first does.

    Made by :func:`count` and :func:`count_files`. Its size is that of the vocabulary.
    """

    #: ``"words"``, ``"whitespace"``, ``"characters"``, ``"ids"`` or ``"given"``.
    tokenizer: str
    #: The number of tokens.
    tokens: int
    #: The number of distinct tokens.
    types: int
    #: The number of types that occur once.
    hapaxes: int
    #: The types, the commonest first. Ties stand in the order of first appearance.
    vocabulary: list[Any]
    #: An array of their counts, in which that of rank r is ``frequencies[r - 1]``.
    frequencies: Any

    def __init__(self, blocks: Iterable[list[Any]], tokenizer: str) -> None:
        tally: Counter[Any] = Counter()
        first_times, self.tokens = array("q"), 0
        for block in blocks:
            tally.update(block)
            # The new types end the tally in the order of the block, so one pass finds them all.
            place = 0
            for kind in reversed([*islice(reversed(tally), len(tally) - len(first_times))]):
                place = block.index(kind, place) + 1
                first_times.append(self.tokens + place)
            self.tokens += len(block)
        self.tokenizer, self.types = tokenizer, len(tally)
        self.vocabulary = sorted(tally, key=tally.__getitem__, reverse=True)
        self.frequencies = np.sort(np.fromiter(tally.values(), np.int64, self.types))[::-1]
        self.hapaxes = int(np.sum(self.frequencies == 1))
        self._first_times: Ints = np.asarray(first_times, dtype=np.int64)

    def __repr__(self) -> str:
        return f"<Counts: {self.tokens:,} tokens, {self.types:,} types ({self.tokenizer})>"

    @property
    def hapax_rate(self) -> float | None:
        """The share of the types that occur once, or None for an empty text."""
        return self.hapaxes / self.types if self.types else None

    def most_common(self, n: int) -> list[tuple[Any, int]]:
        """The first `n` rows of the rank-frequency table, as pairs of a type and its count."""
        n = checks.count(n, "n")
        return list(zip(self.vocabulary[:n], self.frequencies[:n].tolist(), strict=True))

    def spectrum(self) -> dict[int, int]:
        """For each count :math:`m` that occurs, the number of types seen :math:`m` times."""
        counts, types = np.unique(self.frequencies, return_counts=True)
        return dict(zip(counts.tolist(), types.tolist(), strict=True))

    def num_types(self, t: ArrayLike) -> Any:
        """The type-token curve :math:`n_t`: the distinct types among the first `t` tokens.

        `t` is a number or an array, and the answer is exact.
        """
        times = checks.counts(t, "t")
        if (latest := times.max(initial=0)) > self.tokens:
            raise ValueError(
                f"t must be at most the number of tokens, {self.tokens:,}, not {latest:,}"
            )
        return shaped(np.searchsorted(self._first_times, times.ravel(), "right"), times.shape)

    def heaps(self, start: int = 1000, stop: int | None = None) -> Exponent:
        r"""The :math:`\beta` of Heaps' law :math:`n_t \propto t^\beta`.

        It is the least-squares slope on logarithmic axes, at 101 evenly spaced points from
        `start` tokens to `stop` or the end of the text. It implies
        :math:`c = \beta / (1 - \beta)`.

        Raises
        ------
        NoExponent
            If the text ends before ten times `start` or 1,000 tokens, or fewer than 20 types
            are new in the range, or none is in its upper half.
        """
        start, stop = _range(start, stop, self.tokens)
        if stop < (needed := max(10 * start, _FEWEST_TOKENS)):
            raise NoExponent(
                f"not enough text: a fit from token {start:,} needs {needed:,} tokens, and "
                f"the range has {stop:,}"
            )
        times = np.geomspace(start, stop, _HEAPS_POINTS).round().astype(np.int64)
        types = self.num_types(times)
        if (new := types[-1] - types[0]) < _FEWEST_TYPES:
            raise NoExponent(
                f"no power law: a fit needs {_FEWEST_TYPES} new types after token {start:,}, "
                f"and there are {new}"
            )
        if types[-1] == types[_HEAPS_POINTS // 2]:
            raise NoExponent(f"no power law: the vocabulary stops at {types[-1]:,} types")
        return _exponents.growth(times, types, self.tokenizer)

    def zipf(self, start: int = 1, stop: int | None = None) -> Exponent:
        r"""The Zipf-Mandelbrot law :math:`p_r \propto (r+q)^{-s}`.

        :math:`s` and :math:`q` maximise the likelihood of the tokens whose ranks lie from
        `start` to `stop`. Types seen fewer than 10 times are left out, since chance decides
        their ranks. An exponent above 1 implies :math:`c = 1 / (s - 1)`.

        Raises
        ------
        NoExponent
            If fewer than 20 ranks remain, or they span less than a factor of ten, or their
            counts do, or the best fit is so bent that it has no straight stretch.
        """
        start, stop = _range(start, stop, int(np.sum(self.frequencies >= _RELIABLE_COUNT)))
        if stop < (needed := max(10 * start, _FEWEST_TYPES)):
            raise NoExponent(
                f"not enough text: a fit from rank {start:,} needs {needed:,} types seen "
                f"{_RELIABLE_COUNT} times or more, and the range has {stop:,}"
            )
        counts = self.frequencies[start - 1 : stop]
        if counts[0] < 10 * counts[-1]:
            raise NoExponent(
                f"not enough text, or no power law: the counts of ranks {start:,} to {stop:,} "
                f"fall only from {counts[0]:,} to {counts[-1]:,}"
            )
        return _exponents.zipf_mandelbrot(counts, start, self.tokenizer)


def count(text: Any, tokens: str = "words") -> Counts:
    """Count the tokens of a text.

    Parameters
    ----------
    text
        A string, which is cut into `tokens` as by :func:`tokenize`. Or tokens that are already
        cut: an array of whole numbers (the tokeniser ``"ids"``) or a list of strings
        (``"given"``).

    Examples
    --------
    >>> counts = count("To be, or not to be")
    >>> counts.tokens, counts.types, counts.hapaxes, counts.most_common(2)
    (6, 4, 2, [('to', 2), ('be', 2)])
    """
    return Counts(*blocks_of(text, tokens))


def _range(start: Any, stop: Any, end: int) -> tuple[int, int]:
    start = checks.count(start, "start", 1)
    if stop is None:
        return start, end
    if (stop := checks.count(stop, "stop", 1)) < 10 * start:
        raise ValueError(
            f"the range of a fit must span a factor of ten, not {start:,}:{stop:,}"
        )
    return start, min(stop, end)
