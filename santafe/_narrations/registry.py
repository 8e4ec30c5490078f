"""The narrations that the command line offers. A new one needs a line here."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from santafe._narrations.base import Narration
from santafe._narrations.iid import IID
from santafe._narrations.multiperiodic import Multiperiodic


class Kind(NamedTuple):
    summary: str
    #: Takes c and a seed.
    build: Callable[[Fraction, int], Narration]


KINDS = {
    "aligned": Kind("the clock with all hands at 1", lambda c, seed: Multiperiodic(c)),
    "random": Kind("random hands", lambda c, seed: Multiperiodic(c, hands="random", seed=seed)),
    "iid": Kind(
        "independent draws, as often as in the clock", lambda c, seed: IID(c, seed=seed)
    ),
    "zipf": Kind(
        "draws with the exponent 1 + 1/c", lambda c, seed: IID(c, law="zipf", seed=seed)
    ),
}
