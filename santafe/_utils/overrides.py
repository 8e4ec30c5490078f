"""Keep a subclass from inheriting formulas that its own methods have made false."""

from collections.abc import Sequence


def forget(
    subclass: type, base: type, formulas: Sequence[str], unless_same: Sequence[str]
) -> None:
    """Take each formula from `base`, if it was written for methods that have been replaced."""
    for formula in formulas:
        changed = getattr(subclass, formula) is not vars(base)[formula]
        if changed and is_outdated(subclass, formula, unless_same):
            setattr(subclass, formula, vars(base)[formula])


def is_outdated(subclass: type, formula: str, unless_same: Sequence[str]) -> bool:
    author = next(parent for parent in subclass.__mro__ if formula in vars(parent))
    return any(_replaced(name, author, subclass) for name in unless_same)


def _replaced(name: str, parent: type, subclass: type) -> bool:
    method = getattr(parent, name, None)
    worked = method is not None and not getattr(method, "__isabstractmethod__", False)
    return worked and method is not getattr(subclass, name)
