"""How a statement is spelled for a network."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from santafe._utils import checks
from santafe._utils.arrays import INT_MAX

ASK = 2  # the tokens 0 and 1 are the answers
FIRST_DIGIT = 3


@dataclass(frozen=True)
class Encoding:
    """Spell the statement (k, z) as the digits of k − 1, a question mark, and z.

    The tokens 0 and 1 are the answers, 2 is the question mark, and 3 + d is the digit d. The
    most significant digit comes first. A causal model predicts the token after the question
    mark, and an encoder the token under it, so either answers at the same position.

    Parameters
    ----------
    digits : int
        The length of every name.
    base : int
        The number of different digits. It is small so that the table of embeddings cannot
        serve as the memory.

    References
    ----------
    Chapter 14 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> encoding = sf.neural.Encoding(digits=3, base=10)
    >>> encoding.num_facts, encoding.vocabulary
    (1000, 13)
    """

    digits: int = 4
    base: int = 16

    def __post_init__(self) -> None:
        for name, minimum in ("digits", 1), ("base", 2):
            object.__setattr__(self, name, checks.count(getattr(self, name), name, minimum))
        if self.digits > 63 or self.base ** (self.digits - 1) > INT_MAX:
            raise ValueError(
                f"digits = {self.digits} is more than any fact needs in base {self.base}"
            )

    @property
    def vocabulary(self) -> int:
        """The number of different tokens."""
        return FIRST_DIGIT + self.base

    @property
    def num_facts(self) -> int:
        """The facts from 1 to this one have a name. No two share one."""
        return min(int(self.base**self.digits), INT_MAX)

    def questions(self, k: ArrayLike) -> Tensor:
        """Spell the question about each fact.

        Parameters
        ----------
        k : int or array
            Facts, from 1 to `num_facts`.

        Returns
        -------
        torch.Tensor
            int64, with the digits and the question mark along a new last axis.

        References
        ----------
        Chapter 14 of the book.

        Examples
        --------
        >>> import santafe as sf
        >>> sf.neural.Encoding(digits=3, base=10).questions([1, 43])
        tensor([[3, 3, 3, 2],
                [3, 7, 5, 2]])
        """
        facts = checks.counts(k, "k", 1)
        if (largest := int(facts.max(initial=1))) > self.num_facts:
            raise ValueError(
                f"{self} names the facts up to {self.num_facts:,}, not {largest:,}: "
                "give it more digits"
            )
        place_values = self.base ** np.arange(self.digits - 1, -1, -1, dtype=np.int64)
        tokens = np.full((*facts.shape, self.digits + 1), ASK, dtype=np.int64)
        tokens[..., :-1] = FIRST_DIGIT + (facts[..., None] - 1) // place_values % self.base
        return torch.from_numpy(tokens)


USUAL = Encoding()
