"""An array of tokens as a narration."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from santafe._frequencies.listed import Counted
from santafe._narrations.base import Narration, Theory, flat, reachable
from santafe._utils import checks
from santafe._utils.arrays import Floats, Ints, digest


class Recorded(Narration):
    """A finite sequence of your own, whose frequencies are the shares of its types.

    Wherever a narration is wanted, a NumPy array stands for its recording. A memorizer keeps
    the *lowest* types, so number them by falling frequency.

    Parameters
    ----------
    tokens : array of int
        The types, from 1 up. Add 1 to ids that count from 0. The array is copied.

    References
    ----------
    Chapter 2 of the book measures real text.

    Examples
    --------
    >>> import santafe as sf
    >>> text = sf.Recorded([1, 2, 1, 3, 1, 1, 2, 4])
    >>> text.frequency([1, 2]), sf.expected_error(text, N=4, T=3)
    (array([0.5 , 0.25]), 0.125)
    """

    def __init__(self, tokens: ArrayLike) -> None:
        self._recording = checks.counts(tokens, "tokens", 1).copy()
        if self._recording.ndim != 1 or not self._recording.size:
            shape = self._recording.shape
            raise ValueError(f"tokens must be flat and not empty, not of shape {shape}")

    def __repr__(self) -> str:
        return f"<Recorded: {self._recording.size:,} tokens>"

    def generate(self, n: int, start: int) -> Ints:
        n, start = reachable(self, n, start)
        return self._recording[start : start + n].copy()

    def tail(self, r: Ints) -> Floats:
        levels, shape = flat(r, "r", 1)
        return self._frequencies.tail_after(levels - 1).reshape(shape)

    def require(self, end: int) -> None:
        if end > (length := self._recording.size):
            raise ValueError(f"the recording has {length:,} tokens, and {end:,} are needed")

    def settings(self, end: int) -> dict[str, Any]:
        length = str(self._recording.size)
        return {"kind": "recorded", "length": length, "sha256": digest(self._recording)}

    @cached_property
    def _frequencies(self) -> Counted:
        return Counted(self._recording)

    def _known_theory(self) -> Theory:
        return super()._known_theory()._replace(frequencies=self._frequencies)

    def _find_waiting_times(self, r: Ints) -> Ints:
        if (absent := r[self._frequencies.frequency(r) == 0]).size:
            raise ValueError(f"r = {absent[0]:,} does not occur in the recording")
        types, first = np.unique(self._recording, return_index=True)
        return first[np.searchsorted(types, r)] + 1


def as_narration(value: Any, name: str = "narration") -> Narration:
    """The argument itself, or the recording of an array."""
    if isinstance(value, np.ndarray):
        return Recorded(value)
    if isinstance(value, type) and issubclass(value, Narration):
        raise TypeError(f"{name} must be a Narration, not the class: write {value.__name__}()")
    checks.instance(value, Narration, name)
    for method, own in vars(value).items():
        if callable(getattr(Narration, method, None)) and not callable(own):
            raise TypeError(
                f"the attribute {type(value).__name__}.{method} hides a method of Narration: "
                "give it another name"
            )
    narration: Narration = value
    return narration
