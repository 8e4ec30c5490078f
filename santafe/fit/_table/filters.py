"""Row filters such as kept=1 and N>=70M. They are matched, never evaluated."""

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from santafe.fit._table.columns import Column, is_missing
from santafe.fit._table.numbers import parse_number
from santafe.fit._table.sheets import UNCALCULATED, Row

RowTest = Callable[[Row], bool]

_ORDERS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_RELATIONS: dict[str, Callable[[Any, Any], bool]]
_RELATIONS = _ORDERS | {"=": operator.eq, "==": operator.eq, "!=": operator.ne}
_FILTER = re.compile(
    r"""(\s*(?:"[^"]*"|'[^']*')\s*|[^<>=]+?)(<=|>=|==|!=|<|>|=)(?![<>=])(.*)""", re.DOTALL
)
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def _unquoted(text: str) -> str:
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", text.strip())


class Filter(NamedTuple):
    name: str
    relation: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Filter":
        if not (parts := _FILTER.fullmatch(text)):
            raise ValueError(f"a filter looks like kept=1, name!=x or N>=70M, not {text!r}")
        self = cls(_unquoted(parts[1]), parts[2], _unquoted(parts[3]))
        if (number := parse_number(self.value)) and "," in self.value and number.ambiguous:
            raise ValueError(f"the comma in the filter {text!r} is ambiguous; leave it out")
        if self.relation in _ORDERS and self.number() is None:
            raise ValueError(f"the filter {text!r} needs one number after {self.relation}")
        return self

    def number(self, unit: Decimal = Decimal(1)) -> float | None:
        if self.relation in _ORDERS and self.value.lower() == "inf":
            return math.inf
        number = parse_number(self.value)
        return number.value(unit=unit) if number else _TRUTHS.get(self.value.casefold())

    def test_of_values(self, value: Callable[[Row], float]) -> RowTest:
        """The filter on a quantity that is no column."""
        if (bound := self.number()) is None:
            raise ValueError(f"the filter on {self.name} needs a number, not {self.value!r}")
        return lambda row: _RELATIONS[self.relation](value(row), bound)

    def test_of_column(self, column: Column, *, in_its_unit: bool) -> RowTest:
        bound = self.number(column.unit) if in_its_unit else self.number()
        holds = _RELATIONS[self.relation]

        def test(row: Row) -> bool:
            cell = row.cell(column.index)
            is_size = column.role not in (None, "loss")
            if self.relation in _ORDERS:
                # A run of unknown size is a fault, whereas one without a loss has failed.
                return (is_size or not is_missing(cell)) and holds(column.value(row), bound)
            is_number = column.numbers[row.number] or (is_size and not is_missing(cell))
            if cell == UNCALCULATED or (bound is not None and is_number):
                return holds(column.value(row), bound)
            text = str(cell).casefold()
            if bound is not None and text in _TRUTHS:
                return holds(_TRUTHS[text], bound)
            return holds(text, self.value.casefold())

        return test


def passes(row: Row, tests: list[RowTest]) -> bool:
    """A row that one filter turns down need not be readable to the others."""
    faults = []
    for test in tests:
        try:
            if not test(row):
                return False
        except ValueError as fault:
            faults.append(fault)
    if faults:
        raise faults[0]
    return True
