"""The standard periods with random hands, whose levels go far deeper than any table.

`santafe._kernels.random_hand_tokens` explains the method.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from santafe._frequencies.base import Frequencies
from santafe._frequencies.blocks import SINGLES, Blocks
from santafe._frequencies.periods import StandardPeriods
from santafe._kernels import random_hand_tokens
from santafe._kernels.free_positions import all_free
from santafe._kernels.random_hand_tokens import ClockSettings, reset_times
from santafe._kernels.random_numbers import Key
from santafe._narrations.generators.base import TokenGenerator
from santafe._narrations.unknown_mass import absent_with_random_hands, summed
from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints
from santafe._utils.formatting import chance_text
from santafe._utils.memory import free_memory
from santafe._utils.threads import run_in_pieces

_MOST_LEVELS = 10**10
_WINDOW_RANGE = 2**17, 2**25
_TOKENS_PER_SEEK_STEP = 16
_LOOK_BACK = 2**20
_BLOCK_RANGE = 2**21, 2**28


class RandomHands(TokenGenerator):
    frequencies: StandardPeriods

    def __init__(
        self,
        periods: StandardPeriods,
        key: Key,
        reset: float = 0.0,
        correlation: float = 0.0,
        burst: int = 1,
    ) -> None:
        checks.random_slope(periods.c)
        self.frequencies = periods
        self._clock = ClockSettings(periods.slope, math.sqrt(correlation), burst)
        self._key, self._reset, self._correlation = key, reset, correlation
        self._heaps_exponent = float(periods.c / (periods.c + 1))

    def require(self, end: int) -> None:
        """No level can be skipped, so refuse a time that is too many levels away."""
        if self._levels(end) > _MOST_LEVELS:
            raise ValueError(
                f"start + n must be at most {_MOST_LEVELS ** (1 / self._heaps_exponent):.3g} "
                "with random hands and this c, since every earlier type has to be visited"
            )

    def seek_cost(self, start: int) -> float:
        return self._levels(start) + (0.01 / self._reset if self._reset else 0)

    def tokens(self, n: int, start: int) -> Ints:
        out = np.zeros(n, dtype=np.int64)

        def fill(piece: slice) -> Iterator[None]:
            window = out[piece]
            epochs = self._epochs(start + piece.start, window.size)
            tree, words = all_free(window.size)
            state = 0, 0, 0, 0, 0
            while state[0] < epochs.size - 1:
                state = random_hand_tokens.fill(
                    self._clock, self._key, epochs, tree, words, window, state
                )
                yield

        seek = self.seek_cost(start + n)
        window = int(np.clip(_TOKENS_PER_SEEK_STEP * seek, *_WINDOW_RANGE))
        if seek > _BLOCK_RANGE[0]:  # a window may outgrow the cache, but must repay its seek
            window = max(window, self._block_size(start + n))
        run_in_pieces(fill, n, window)
        return out

    def stream(self, n: int, start: int) -> Iterator[Ints]:
        """The state is a block of coming tokens, two for each level that a seek visits.

        Seeking is then a fixed share of the work. To carry the hands of those levels would take
        as much memory.
        """
        end = start + n
        while start < end:
            size = min(self._block_size(start), end - start)
            yield self.tokens(size, start)
            start += size

    def unknown_mass(self, N: Ints, T: Ints, test: Frequencies) -> Floats | None:
        def absent(blocks: Blocks, time: int) -> Floats:
            return absent_with_random_hands(self.frequencies, blocks, time, SINGLES)

        return summed(self.frequencies, absent, N, T, test)

    def settings(self, end: int) -> dict[str, Any]:
        return {"kind": "multiperiodic", "c": str(self.frequencies.c), "hands": "random"}

    @staticmethod
    def log_unseen(c: float) -> float:
        return math.log(c * (c + 1) / (c + 2))

    def _block_size(self, start: int) -> int:
        size = min(2 * self.seek_cost(start), _BLOCK_RANGE[1])
        if size > _BLOCK_RANGE[0]:
            size = min(size, free_memory() / 8 / 4)  # a quarter of it, at 8 bytes a token
        return int(max(size, _BLOCK_RANGE[0]))

    def _levels(self, end: int) -> float:
        """Roughly how many levels strike between the last reset and `end`."""
        since_reset = min(end, 1 / self._reset) if self._reset else end
        return float(since_reset**self._heaps_exponent)

    def _epochs(self, start: int, n: int) -> Ints:
        """The last reset up to `start`, those inside the window, and its end."""
        if not self._reset:
            return np.array([0, start + n])
        origin, last = 0, start
        step = min(_LOOK_BACK, round(4 / self._reset))
        while last > 0 and not origin:
            found = reset_times(self._key, self._reset, max(last - step, 0) + 1, last)
            origin, last = int(found.max(initial=0)), last - step
        inside = reset_times(self._key, self._reset, start + 1, start + max(n - 1, 0))
        return np.concatenate([[origin], inside, [start + n]])


class TamperedHands(RandomHands):
    """The same tokens, with no formula for what a memorizer lacks."""

    log_unseen = None  # type: ignore[assignment]

    def unknown_mass(self, N: Ints, T: Ints, test: Frequencies) -> None:
        return None

    def settings(self, end: int) -> dict[str, Any]:
        return {
            "kind": "tampered",
            "c": str(self.frequencies.c),
            "reset": chance_text(self._reset),
            "correlation": chance_text(self._correlation),
            "burst": str(self._clock.burst),
        }
