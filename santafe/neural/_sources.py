"""The narrations of a sweep: how each is recorded, and how long its facts' names must be."""

import math
from fractions import Fraction

from santafe._narrations.base import Narration, theory_of
from santafe._narrations.multiperiodic import Multiperiodic
from santafe.neural._encoding import Encoding
from santafe.neural._evaluation import stated_facts
from santafe.neural._fingerprints import narration_fingerprint

FEWEST_DIGITS, MOST_DIGITS = 3, 6  # the test asks about every name
_NEGLIGIBLE = 0.01  # of the optimal error


class ClockSource:
    """Aligned hands, of which c says all."""

    name = None

    def __init__(self, c: Fraction) -> None:
        self.narration, self.c = Multiperiodic(c), c

    def fingerprint(self, T: int, encoding: Encoding) -> None:
        return None

    def last_fact(self, T: int) -> int:
        """The largest fact that needs a name."""
        return int(self.narration.num_types(T))

    def __str__(self) -> str:
        return f"at c = {float(self.c):g}"


class OwnSource:
    """A user's narration."""

    def __init__(self, name: str, narration: Narration) -> None:
        self.name, self.narration = name, narration
        self.c = theory_of(narration).frequencies.c

    def fingerprint(self, T: int, encoding: Encoding) -> str:
        return narration_fingerprint(self.narration, T, encoding)

    def last_fact(self, T: int) -> int:
        """Random narrations state a few huge facts, which the test will hardly ask again."""
        facts, shares = stated_facts(self.narration, T)
        tolerance = _NEGLIGIBLE * max(0.0, 1 - math.fsum(shares))
        from_here_on = shares[::-1].cumsum()[::-1]
        return int(facts[from_here_on > tolerance].max(initial=1))

    def __str__(self) -> str:
        return f"in {self.name}"


Source = ClockSource | OwnSource


def digits_for(sources: list[Source], T: int, digits: int | None) -> int:
    """The length of a name in base 16: that which was asked for, or the least that will do."""
    facts, source = max(((x.last_fact(T), x) for x in sources), key=lambda pair: pair[0])
    needed = math.ceil((facts - 1).bit_length() / 4)
    chosen = max(needed, FEWEST_DIGITS) if digits is None else digits
    if needed > min(chosen, MOST_DIGITS):
        remedy = f"digits must be at least {needed}"
        raise ValueError(
            f"{source}, {T:,} statements need names for {facts:,} facts: "
            + (remedy if needed <= MOST_DIGITS else f"the most is {16**MOST_DIGITS:,}")
        )
    if chosen > MOST_DIGITS:
        raise ValueError(f"digits must be at most {MOST_DIGITS}, not {chosen}")
    return chosen
