"""The search for the tail that is closest to its power law, on distinct values."""

from typing import NamedTuple

import numpy as np

from santafe._utils.arrays import Floats, Ints
from santafe.fit._power_law.zeta import likeliest_alpha, scaled_zeta, weight

_BLOCK = 2**16


class Tail(NamedTuple):
    xmin: float
    alpha: float
    distance: float
    size: int


class Tails:
    """The power law fitted from each distinct value but the largest, or from `xmin` alone.

    `repeats` says how often each of the sorted `values` occurs.
    """

    def __init__(self, values: Floats, repeats: Floats, xmin: float | None) -> None:
        if xmin is not None:
            above = values > xmin
            at_xmin = repeats[values == xmin].sum()
            values, repeats = np.append(xmin, values[above]), np.append(at_xmin, repeats[above])
        self.values, self.repeats = values, repeats
        self.sizes = np.cumsum(repeats[::-1])[::-1]
        # The sum of ln(x/xmin) over a tail, gathered gap by gap so that nothing cancels.
        gaps = self.sizes[1:] * np.log1p(np.diff(values) / values[:-1])
        mean_logs = np.cumsum(gaps[::-1])[::-1] / self.sizes[:-1]
        starts = slice(values.size - 1 if xmin is None else 1)
        self.alphas = likeliest_alpha(values[starts], mean_logs[starts])
        self.totals = scaled_zeta(self.alphas, values[starts])

    def _gaps(self, start: Ints | int, at: Ints) -> Floats:
        """How far the two distribution functions are apart, on either side of a step."""
        alpha, x, size = self.alphas[start], self.values[at], self.sizes[start]
        chance = weight(alpha, self.values[start], x) / self.totals[start]
        before = chance * scaled_zeta(alpha, x) - self.sizes[at] / size
        after = before - chance + self.repeats[at] / size
        return np.asarray(np.maximum(np.abs(before), np.abs(after)))

    def distance(self, start: int) -> float:
        """The Kolmogorov–Smirnov distance of one tail."""
        return float(self._gaps(start, np.arange(start, self.values.size)).max())

    def _lower_bounds(self, starts: Ints, probes: int) -> Floats:
        """The largest gap at a few quantiles of each tail."""
        shares = (np.arange(probes) + 0.5) / probes
        bounds = []
        for block in np.array_split(starts[:, None], 1 + starts.size * probes // _BLOCK):
            at = np.searchsorted(-self.sizes, -self.sizes[block] * shares, side="right") - 1
            bounds.append(self._gaps(block, at).max(axis=1))
        return np.concatenate(bounds)

    def closest(self) -> Tail:
        """The tail of least distance. One whose lower bound is too large is not measured."""
        starts, probes = np.arange(self.alphas.size), 4
        best = self.distance(0), 0
        while starts.size > 1 and probes < self.values.size:
            bounds = self._lower_bounds(starts, probes)
            most_promising = int(starts[bounds.argmin()])
            best = min(best, (self.distance(most_promising), most_promising))
            starts, probes = starts[bounds <= best[0]], 4 * probes
        distance, start = min([best, *((self.distance(i), i) for i in starts.tolist())])
        xmin, alpha = float(self.values[start]), float(self.alphas[start])
        return Tail(xmin, alpha, distance, int(self.sizes[start]))
