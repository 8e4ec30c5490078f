"""Read a narration stretch by stretch, and keep its state from one to the next."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from santafe._utils import checks
from santafe._utils.arrays import Ints
from santafe._utils.memory import require_memory


def checked_tokens(tokens: Any, method: str, n: int | None = None) -> Ints:
    """What a user's method has made, if it is tokens."""
    checked = checks.counts(tokens, f"each token from {method}", 1)
    if checked.ndim != 1 or n not in (None, checked.size):
        wanted = "flat arrays" if n is None else f"n = {n:,} tokens in a flat array"
        raise ValueError(f"{method} must give {wanted}, not the shape {checked.shape}")
    return checked


class Reader:
    """Called as `tokens` is. Stretches that come in order of time share one stream."""

    def __init__(
        self,
        tokens: Callable[[int, int], Ints],
        stream: Callable[[int, int], Iterable[Ints] | None],
        seek_cost: Callable[[int], float],
        end: int,
        name: str,
    ) -> None:
        self._tokens, self._stream, self._seek_cost = tokens, stream, seek_cost
        self._end, self._name = end, name
        self._blocks: Iterator[Ints] | None = None
        self._block: Ints = np.empty(0, dtype=np.int64)
        self._before = 0  # the tokens that precede the block

    def __call__(self, n: int, start: int) -> Ints:
        if self._blocks is None or not self._leads_to(start):
            if (blocks := self._stream(self._end - start, start)) is None:
                return self._tokens(n, start)
            self._blocks, self._block, self._before = iter(blocks), self._block[:0], start
        require_memory(8 * n, f"n = {n:,}")
        out, filled = np.empty(n, dtype=np.int64), 0
        while filled < n:
            piece = self._block[start + filled - self._before :][: n - filled]
            out[filled : filled + piece.size] = piece
            if (filled := filled + piece.size) < n:
                del piece  # a view, which would keep two blocks in memory
                self._advance(self._blocks)
        return out

    def _leads_to(self, start: int) -> bool:
        gap = start - self._before - self._block.size
        return self._before <= start and gap <= self._seek_cost(start)

    def _advance(self, blocks: Iterator[Ints]) -> None:
        self._before += self._block.size
        self._block = np.empty(0, dtype=np.int64)
        if (block := next(blocks, None)) is None:
            raise ValueError(
                f"{self._name} ended at time {self._before:,}, and more are needed"
            )
        self._block = checked_tokens(block, self._name)
