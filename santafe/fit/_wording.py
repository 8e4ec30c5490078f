"""Pieces of the messages and reports of this package."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

Spelling = Callable[[str, str | None], str]


def _as_keyword(name: str, value: str | None) -> str:
    return f"`{name}=`" if value is None else f"`{name}={value!r}`"


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=_as_keyword)


def argument(name: str, value: str | None = None) -> str:
    """An argument that a message advises, as the caller would type it."""
    return _spelling.get()(name, value)


@contextmanager
def arguments_spelled(spelling: Spelling) -> Iterator[None]:
    """Let the command name its flags. Rewriting finished messages would alter users' text."""
    token = _spelling.set(spelling)
    try:
        yield
    finally:
        _spelling.reset(token)


def first_few(items: Sequence[str], most: int) -> str:
    more = len(items) - most
    return ", ".join(items[:most]) + f" and {more:,} more" * (more > 0)


def run_count(count: int) -> str:
    return f"{count:,} run{'s' * (count != 1)}"
