"""Statements as batches for PyTorch."""

import reprlib
import warnings
from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from santafe._narrations.base import reachable
from santafe._process import SantaFe
from santafe._utils import checks
from santafe._utils.arrays import Bits, Ints
from santafe._utils.memory import require_memory
from santafe.neural._encoding import ASK, USUAL, Encoding

Statements = SantaFe | tuple[ArrayLike, ArrayLike]

IGNORED = -100  # the target that PyTorch's cross entropy passes over
_STATEMENTS_AT_A_TIME = 2**16


class SantaFeDataset(IterableDataset[tuple[Tensor, Tensor]]):
    """`T` statements of a process, in order, as batches (inputs, targets).

    Both are int64 with the shape [rows, length]. A row spells `context` statements without
    the last answer. A target is the token that follows its input, or -100 where there is
    nothing to predict, which ``torch.nn.functional.cross_entropy`` ignores.

    The items are whole batches, so load them with ``DataLoader(dataset, batch_size=None)``.
    Workers take turns, and any number of them deliver the same batches in the same order.

    A fact that has no name in the encoding counts towards `T`, but its statement is blanked:
    question marks with no targets. Blanks also complete the last row.

    Parameters
    ----------
    process : SantaFe or (k, z)
        The source, or a pair of arrays: facts, which count from 1, and their bits.
    T : int, optional
        The number of statements. By default, all that are left of the arrays.
    encoding : Encoding
        How they are spelled. By default, ``Encoding()``.
    batch_size : int
        The rows in a batch. The last batch may have fewer.
    context : int
        The statements in a row. Above 1 the model must be causal, or it can read the answers.
    next_token : bool
        Make every token a target, as a language model does, and not the answers alone.
    start : int
        The number of statements to skip.
    rank, world_size : int
        For training in several processes: this one gets the batches `rank`,
        `rank` + `world_size`, and so on. They get equally many if `T` is a multiple of
        `world_size` × `batch_size` × `context`.

    References
    ----------
    Chapter 14 of the book.

    Examples
    --------
    >>> import santafe as sf
    >>> process = sf.SantaFe(sf.Multiperiodic(c=1), seed=0)
    >>> data = sf.neural.SantaFeDataset(process, 5, sf.neural.Encoding(2), batch_size=3)
    >>> [inputs.tolist() for inputs, targets in data]
    [[[3, 3, 2], [3, 4, 2], [3, 3, 2]], [[3, 5, 2], [3, 3, 2]]]
    """

    def __init__(
        self,
        process: Statements,
        T: float | None = None,
        encoding: Encoding = USUAL,
        *,
        batch_size: float = 64,
        context: float = 1,
        next_token: bool = False,
        start: float = 0,
        rank: int = 0,
        world_size: int = 1,
    ) -> None:
        checks.instance(encoding, Encoding, "encoding")
        self._encoding, self._next_token = encoding, next_token
        self._process: SantaFe | _GivenStatements
        if isinstance(process, SantaFe):
            self._process = process
            self._T, self._start = reachable(process.narration, checks.count(T, "T"), start)
        else:
            self._process = _GivenStatements(process)
            self._T, self._start = self._process.checked_span(T, start, encoding)
        self._context = checks.count(context, "context", 1)
        self._per_batch = checks.count(batch_size, "batch_size", 1) * self._context
        self._world_size = checks.count(world_size, "world_size", 1)
        self._rank = checks.count(rank, "rank")
        if self._rank >= self._world_size:
            raise ValueError(f"rank must be below world_size = {world_size}, not {rank}")
        largest = max(min(self._per_batch, self._T), self._context)
        require_memory(40 * (encoding.digits + 2) * largest, f"a batch of {largest:,}")

    def __len__(self) -> int:
        return len(self._beginnings())

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:
        beginnings = self._beginnings()
        if worker := get_worker_info():
            beginnings = beginnings[worker.id :: worker.num_workers]
        if not beginnings:
            return
        first, end = beginnings[0], min(beginnings[-1] + self._per_batch, self._T)
        size = self._per_batch * max(1, _STATEMENTS_AT_A_TIME // self._per_batch)
        rows = self._per_batch // self._context
        # One pass, through the others' batches too: a seek can cost as much as reading.
        chunks = self._process.chunks(end - first, self._start + first, size)
        for done, (k, z) in zip(range(0, end - first, size), chunks, strict=True):
            ours = (done + np.arange(k.size)) % beginnings.step < self._per_batch
            inputs, targets = self._spell(k[ours], z[ours])
            for row in range(0, len(inputs), rows):
                # Copies, since a worker would send the whole storage with a view.
                here = slice(row, row + rows)
                yield (
                    torch.from_numpy(inputs[here].copy()),
                    torch.from_numpy(targets[here].copy()),
                )

    def _beginnings(self) -> range:
        """The statements that precede each of this rank's batches."""
        return range(0, self._T, self._per_batch)[self._rank :: self._world_size]

    def _spell(self, k: Ints, z: Bits) -> tuple[Ints, Ints]:
        rows, length = -(-k.size // self._context), self._encoding.digits + 2
        named = np.flatnonzero(k <= self._encoding.num_facts)
        tokens = np.full((rows * self._context, length), ASK, np.int64)
        tokens[named, :-1] = self._encoding.questions(k[named]).numpy()
        tokens[named, -1] = z[named]
        targets = np.full_like(tokens, IGNORED)
        predicted = slice(None) if self._next_token else slice(-1, None)
        targets[named, predicted] = tokens[named, predicted]
        shape = rows, self._context * length
        return tokens.reshape(shape)[:, :-1], targets.reshape(shape)[:, 1:]


class _GivenStatements:
    """Arrays of facts and bits, which are read as a process is."""

    def __init__(self, pair: object) -> None:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(
                "process must be a SantaFe or a pair of arrays (k, z), "
                f"not {reprlib.repr(pair)}"
            )
        self._k, self._z = checks.statements(*pair)

    def checked_span(
        self, T: float | None, start: float, encoding: Encoding
    ) -> tuple[int, int]:
        start = checks.count(start, "start")
        n = max(0, self._k.size - start) if T is None else checks.count(T, "T")
        if start + n > self._k.size:
            name = "start + T" if start else "T"
            raise ValueError(
                f"{name} must be at most {self._k.size:,}, the length of k, not {start + n:,}"
            )
        if nameless := np.count_nonzero(self._k[start : start + n] > encoding.num_facts):
            warnings.warn(
                f"{nameless:,} of the {n:,} statements are blanked, since {encoding} names "
                f"only the facts up to {encoding.num_facts:,}: give it more digits",
                stacklevel=3,
            )
        return n, start

    def chunks(self, n: int, start: int, size: int) -> Iterator[tuple[Ints, Bits]]:
        for length, done in checks.pieces(n, start, size):
            yield self._k[done : done + length], self._z[done : done + length]
