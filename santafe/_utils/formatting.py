"""Numbers as a reader would type them."""

from fractions import Fraction


def fraction_text(value: Fraction) -> str:
    """A decimal if one reads back exactly, and otherwise a quotient: 2, 8.71, but 1/3."""
    decimal = repr(float(value)).removesuffix(".0")
    return decimal if Fraction(decimal) == value else str(value)


def fraction_code(value: Fraction) -> str:
    """The same as Python code, in which 1/3 would be a float."""
    return repr(value) if "/" in (text := fraction_text(value)) else text


def chance_text(chance: float) -> str:
    """The shortest decimal that reads back as this probability, with no sign on 0."""
    return repr(abs(chance))
