"""The order of tokens when the hands are random."""

import hashlib
from collections.abc import Iterator

import numpy as np

from santafe._frequencies.periods import Periods, StandardPeriods
from santafe._kernels import random_hand_tokens, random_numbers
from santafe._kernels.free_positions import free_slots
from santafe._utils import checks
from santafe._utils.arrays import Ints
from santafe._utils.threads import run_in_pieces

_MOST_LEVELS = 10**10
_WINDOW_RANGE = 2**17, 2**25
_TOKENS_PER_SEEK_STEP = 16
_LOOK_BACK = 2**20


class Scattering:
    """The standard periods, whose levels go far deeper than any table."""

    def __init__(
        self,
        periods: StandardPeriods,
        key: random_numbers.Key,
        reset: float = 0.0,
        tie: float = 0.0,
        burst: int = 1,
    ) -> None:
        checks.random_slope(periods.c)
        self._dials = random_hand_tokens.Dials(periods.slope, tie, burst)
        self._key, self._reset = key, reset
        self._beta = float(periods.c / (periods.c + 1))

    def require(self, end: int) -> None:
        """No level can be skipped, so refuse a time that is too many levels away."""
        if self._levels(end) > _MOST_LEVELS:
            raise ValueError(
                f"start + n must be at most {_MOST_LEVELS ** (1 / self._beta):.3g} with random "
                "hands and this c, since every earlier type has to be visited"
            )

    def tokens(self, n: int, start: int) -> Ints:
        out = np.zeros(n, dtype=np.int64)

        def fill(piece: slice) -> Iterator[None]:
            window = out[piece]
            borders = self._borders(start + piece.start, window.size)
            tree, words = free_slots(window.size)
            state = 0, 0, 0, 0, 0
            while state[0] < borders.size - 1:
                state = random_hand_tokens.fill(
                    self._dials, self._key, borders, tree, words, window, state
                )
                yield

        seek = self._levels(start + n) + (0.01 / self._reset if self._reset else 0)
        run_in_pieces(fill, n, int(np.clip(_TOKENS_PER_SEEK_STEP * seek, *_WINDOW_RANGE)))
        return out

    def _levels(self, end: int) -> float:
        """Roughly how many levels strike between the last reset and `end`."""
        return float((min(end, 1 / self._reset) if self._reset else end) ** self._beta)

    def _borders(self, start: int, n: int) -> Ints:
        """The last reset up to `start`, those inside the window, and its end."""
        if not self._reset:
            return np.array([0, start + n])
        origin, last = 0, start
        step = min(_LOOK_BACK, round(4 / self._reset))
        while last > 0 and not origin:
            found = random_hand_tokens.resets(
                self._key, self._reset, max(last - step, 0) + 1, last
            )
            origin, last = int(found.max(initial=0)), last - step
        inside = random_hand_tokens.resets(
            self._key, self._reset, start + 1, start + max(n - 1, 0)
        )
        return np.concatenate([[origin], inside, [start + n]])


class DrawnHands:
    """A rule for uniform hands under a user's periods. This stream may never change."""

    def __init__(self, periods: Periods, seed: int) -> None:
        self._periods, self._seed = periods, seed

    def __call__(self, r: int) -> int:
        digest = hashlib.blake2b(b"%x %x" % (self._seed, r), person=b"hands").digest()
        hand = 1 + (int.from_bytes(digest) * self._periods.exact(r) >> 512)
        return min(hand, 2**63 - 1)  # no time reaches either
