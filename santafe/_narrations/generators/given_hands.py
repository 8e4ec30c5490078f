"""Any periods and any hands, from lists or rules, followed level by level."""

import hashlib
from functools import partial
from typing import Any

import numpy as np

from santafe._frequencies.base import Frequencies
from santafe._frequencies.blocks import SINGLES, Blocks
from santafe._frequencies.level_values import MAX_LEVELS, LevelValues
from santafe._frequencies.periods import Periods
from santafe._kernels import fixed_hand_tokens, level_shares
from santafe._narrations.generators import windows
from santafe._narrations.generators.base import TokenGenerator, within_int64
from santafe._narrations.unknown_mass import absent_with_random_hands, summed
from santafe._utils.arrays import INT_MAX, Floats, Ints, Mask, digest, groups

# No program can tell that a token is never claimed, so give up after this many idle levels;
# sooner where the periods pass int64, since a rule like 2**r gets slow to evaluate.
_PATIENCE = 1_000_000
_PATIENCE_PAST_INT64 = 1_000
_LISTED_IN_SETTINGS = 1000
_DEEPEST_EXACT_CHANCE = 2**16


class GivenHands(TokenGenerator):
    frequencies: Periods

    def __init__(self, periods: Periods, hands: LevelValues | None) -> None:
        self.frequencies = periods
        self.in_order = hands is None
        self._hands = hands
        # A list has an end, which is worth waiting for.
        self._listed = bool(periods.listed or (hands and hands.listed))
        self._table(max(1, hands.listed) if hands else 1)

    def tokens(self, n: int, start: int) -> Ints:
        periods, offsets = self._table(self._seen(start + n).size)
        claim = partial(fixed_hand_tokens.claim_tabulated, periods, offsets)
        return windows.generate(n, start, periods, offsets, claim, seek_steps=periods.size)

    def num_types(self, t: Ints, last_type: int = INT_MAX) -> Ints:
        periods, offsets = self._table(self._seen(int(t.max(initial=0)), last_type).size)
        scratch = np.empty(periods.size, dtype=bool)
        found = (
            level_shares.descend(periods, offsets, time, scratch)[0] for time in t.tolist()
        )
        return np.fromiter(found, dtype=np.int64, count=t.size)

    def waiting_time(self, r: Ints) -> Ints:
        periods, offsets = self._require(self.frequencies.deepest(r))
        found = (level_shares.first_time(periods, offsets, level) for level in r.tolist())
        return within_int64(np.fromiter(found, dtype=np.int64, count=r.size), r)

    def aligned_through(self, level: int) -> bool:
        return not self._require(level)[1].any()

    def unknown_mass(self, N: Ints, T: Ints, test: Frequencies) -> Floats:
        if self.in_order:
            times, inverse = np.unique(T, return_inverse=True)
            types = self.num_types(times, int(N.max(initial=0)))
            return test.tail_after(np.minimum(N, types[inverse]))
        # Types come out of order, so some below the largest seen are still missing.
        known, gaps = N.copy(), np.zeros(N.size)
        for time, here in reversed(list(groups(T))):
            seen = self._seen(time, int(N[here].max()))
            missing = test.frequency(np.arange(1, seen.size + 1)) * ~seen
            known[here] = np.minimum(N[here], seen.size)
            gaps[here] = np.append(0, np.cumsum(missing))[known[here]]
        return test.tail_after(known) + gaps

    def settings(self, end: int) -> dict[str, Any]:
        # A rule cannot be stored, but its values on the levels reached decide the stream.
        levels = self._seen(max(end, 1)).size
        periods, offsets = self._require(levels)
        table = np.column_stack([periods, offsets + 1])
        record: dict[str, Any] = {"kind": "tabulated"}
        if self.frequencies.c is not None:
            record["c"] = str(self.frequencies.c)
        record |= {"levels": str(levels), "sha256": digest(table)}
        if levels <= _LISTED_IN_SETTINGS:
            record["periods"], record["hands"] = table.T.astype(str).tolist()
        return record

    def _seen(self, t: int, last_type: int = INT_MAX) -> Mask:
        """Which types occur among the first t tokens, up to the largest that does.

        Levels past `last_type` may be left out.
        """
        depth = 32
        while True:
            periods, offsets = self._table(depth)
            seen = np.zeros(periods.size, dtype=bool)
            _, deepest, unclaimed = level_shares.descend(periods, offsets, t, seen)
            if not unclaimed or periods.size >= last_type:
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
        n = self.frequencies.require(n)
        if self._hands is not None:
            self._hands.require(n)
        return self._table(n)

    def _table(self, n: int) -> tuple[Ints, Ints]:
        """The periods and offsets of levels 1 to n, or of as many as there are."""
        periods = self.frequencies.first(n)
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


class GivenRandomHands(GivenHands):
    """Random hands under a user's periods. Only the averages differ from fixed hands."""

    def unknown_mass(self, N: Ints, T: Ints, test: Frequencies) -> Floats:
        periods = self.frequencies

        def absent(blocks: Blocks, time: int) -> Floats:
            # A rule is trusted to stay rare; after a list that runs out, anything may follow.
            unread = blocks.rest if periods.listed else blocks.mass[-1]
            if blocks.rest > 0 and time * unread > 1e-6 and N[time == T].max() > blocks.last:
                periods.require(blocks.last + 1)
            first = periods.first(min(blocks.last, _DEEPEST_EXACT_CHANCE))
            depth = _last_uncertain_level(first, blocks, time)
            return absent_with_random_hands(periods, blocks, time, depth)

        return summed(periods, absent, N, T, test)


def _last_uncertain_level(periods: Ints, blocks: Blocks, time: int) -> int:
    """The last that may be reached by more tokens than its period, and may be by fewer."""
    gaps = np.abs(time * blocks.mass[: periods.size] - 1) * periods
    # Each level rounds by less than 1, so Azuma's bound on a wider spread is exp(-98).
    levels = np.arange(1, periods.size + 1)
    return int(levels[gaps <= 7 * np.sqrt(levels)].max(initial=min(SINGLES, periods.size)))


class RandomHandRule:
    """A rule for uniform hands under a user's periods. This stream may never change."""

    def __init__(self, periods: Periods, seed: int) -> None:
        self._periods, self._seed = periods, seed

    def __call__(self, r: int) -> int:
        digest = hashlib.blake2b(b"%x %x" % (self._seed, r), person=b"hands").digest()
        hand = 1 + (int.from_bytes(digest) * self._periods.exact(r) >> 512)
        return min(hand, 2**63 - 1)  # no time reaches either
