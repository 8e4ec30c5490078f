"""The order of tokens for any periods and hands, found level by level."""

from functools import partial

import numpy as np

from santafe._frequencies.level_values import MAX_LEVELS, Column
from santafe._frequencies.periods import GivenPeriods, Periods
from santafe._kernels import fixed_hand_tokens, level_shares
from santafe._narrations.generators import windows
from santafe._utils.arrays import INT_MAX, Ints, Mask

# No program can tell that a token is never claimed, so give up after this many idle levels;
# sooner where the periods pass int64, since a rule like 2**r gets slow to evaluate.
_PATIENCE = 1_000_000
_PATIENCE_PAST_INT64 = 1_000


class Walking:
    def __init__(self, periods: Periods, hands: Column | None) -> None:
        self._periods = periods
        self._hands = hands
        # A list has an end, which is worth waiting for.
        self._listed = bool(hands and hands.listed) or (
            isinstance(periods, GivenPeriods) and bool(periods.column.listed)
        )
        self._table(max(1, hands.listed) if hands else 1)

    def offsets(self, n: int) -> Ints:
        """The first n hands, less one."""
        return self._require(n)[1]

    def tokens(self, n: int, start: int) -> Ints:
        periods, offsets = self._table(self.seen(start + n).size)
        claim = partial(fixed_hand_tokens.claim_tabulated, periods, offsets)
        return windows.generate(n, start, periods, offsets, claim, seek_steps=periods.size)

    def num_types(self, t: Ints) -> Ints:
        periods, offsets = self._table(self.seen(int(t.max(initial=0))).size)
        scratch = np.empty(periods.size, dtype=bool)
        found = (
            level_shares.descend(periods, offsets, time, scratch)[0] for time in t.tolist()
        )
        return np.fromiter(found, dtype=np.int64, count=t.size)

    def waiting_time(self, r: Ints) -> Ints:
        """w_r, or -1 where it passes int64."""
        periods, offsets = self._require(int(r.max(initial=1)))
        found = (level_shares.first_time(periods, offsets, level) for level in r.tolist())
        return np.fromiter(found, dtype=np.int64, count=r.size)

    def seen(self, t: int) -> Mask:
        """Which types occur among the first t tokens, up to the largest that does."""
        depth = 32
        while True:
            periods, offsets = self._table(depth)
            seen = np.zeros(periods.size, dtype=bool)
            _, deepest, unclaimed = level_shares.descend(periods, offsets, t, seen)
            if not unclaimed:
                return seen[:deepest]
            idle = periods.size - deepest
            patience = _PATIENCE_PAST_INT64 if periods[-1] == INT_MAX else _PATIENCE
            if idle >= patience and not self._listed:
                raise ValueError(
                    f"these hands leave {unclaimed:,} of the first {t:,} tokens never claimed: "
                    f"the {idle:,} levels after level {deepest:,} all pass them on; "
                    "every token must meet a hand that points at it"
                )
            if periods.size < depth or depth == MAX_LEVELS:
                self._require(periods.size + 1)
            depth *= 2

    def _require(self, n: int) -> tuple[Ints, Ints]:
        """Levels 1 to n, or an error that says which list or limit falls short."""
        n = self._periods.require(n)
        if self._hands is not None:
            self._hands.require(n)
        return self._table(n)

    def _table(self, n: int) -> tuple[Ints, Ints]:
        """The periods and offsets of levels 1 to n, or of as many as there are."""
        periods = self._periods.first(n)
        if self._hands is None:
            return periods, np.zeros_like(periods)
        hands = self._hands.first(periods.size)
        periods = periods[: hands.size]
        if (wrong := np.flatnonzero(hands > periods)).size:
            level = wrong[0]
            raise ValueError(
                f"hands at r = {level + 1} must lie between 1 and the period {periods[level]}, "
                f"not {hands[level]}"
            )
        return periods, hands - 1
