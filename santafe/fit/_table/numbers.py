"""Numbers as people write them: 1e9, 1.4T, 1 400 000, 2,5 and 3×10⁹."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from santafe.fit._table.sheets import Cell

MULTIPLES = {
    word: Decimal(10) ** power
    for power, words in {
        3: "k thousand thousands",
        6: "m mn mio mil million millions",
        9: "b g bn bil billion billions",
        12: "t tn trillion trillions",
    }.items()
    for word in words.split()
}

_LONGEST_CELL = 100
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>[.,]?\d(?:[\d.,]|[ _'’](?=\d))*)"
    r"(?:e(?P<power>[-+]?\d{1,3}))? ?(?P<multiple>[a-z]*?)"
    r" ?(?:tokens|params|parameters|flops?)?"
)
_POWER_OF_TEN = r"10(?:\^|\*\*)\{?([-+]?\d+)\}?"
# For each decimal mark: plain digits, or groups of three, or the Indian groups of two.
_DIGIT_GROUPINGS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?P<gap>[{other} _'’])(?:(?:\d\d(?P=gap))*|(?:\d{{3}}(?P=gap))*)"
        rf"\d{{3}})(?:[{mark}](?P<fraction>\d*))?"
    )
    for mark, other in (".,", ",.")
}


class Number(NamedTuple):
    """A number's value under each decimal mark that fits it, and its own multiple if any."""

    readings: dict[str, Decimal]
    multiple: Decimal | None = None

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    def value(self, mark: str = ".", unit: Decimal = Decimal(1)) -> float:
        number = self.readings.get(mark, next(iter(self.readings.values())))
        return float(number * (self.multiple or unit))


def with_e_notation(text: str) -> str:
    """Lower-case text, with 3×10⁹ and 10^9 as 3e9 and 1e9."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", r"^\g<0>", " ".join(text.lower().split()))
    text = unicodedata.normalize("NFKC", text).replace("−", "-")  # lowers the marked digits
    text = re.sub(rf"(?<=\d) ?[x×*·] ?{_POWER_OF_TEN}", r"e\1", text)
    return re.sub(rf"(?<![\d.,]){_POWER_OF_TEN}", r"1e\1", text)


def parse_number(cell: Cell) -> Number | None:
    """The number in a cell, if it holds one."""
    if isinstance(cell, float):
        return Number(dict.fromkeys(_DIGIT_GROUPINGS, Decimal(repr(cell))))
    # Spreadsheets guard text as '123 or ="123".
    text = re.sub(r"^'|^=\"(.*)\"$", r"\1", cell)
    parts = _NUMBER.fullmatch(with_e_notation(text)) if len(text) <= _LONGEST_CELL else None
    if not parts or (parts["multiple"] and parts["multiple"] not in MULTIPLES):
        return None
    readings = {}
    for mark, grouping in _DIGIT_GROUPINGS.items():
        # Nobody groups the digits in front of an exponent.
        if (found := grouping.fullmatch(parts["digits"])) and not (
            parts["power"] and found["gap"]
        ):
            whole, fraction = re.sub(r"\D", "", found[1]), found["fraction"] or ""
            readings[mark] = Decimal(f"{parts['sign']}{whole}.{fraction}e{parts['power'] or 0}")
    return Number(readings, MULTIPLES.get(parts["multiple"])) if readings else None


def decimal_marks(numbers: Iterable[Number]) -> set[str]:
    """The marks that some number needs: 2,5 needs the comma, and 1,234,567 the point."""
    return {mark for x in numbers if len(x.readings) == 1 for mark in x.readings}
