"""Numbers as a reader would type them."""

from fractions import Fraction


def fraction_text(value: Fraction) -> str:
    """A decimal if one reads back exactly, and otherwise a quotient: 2, 8.71, but 1/3."""
    decimal = repr(float(value)).removesuffix(".0")
    return decimal if Fraction(decimal) == value else str(value)
