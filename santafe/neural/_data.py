"""A Santa Fe process as batches for PyTorch."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from santafe._process import SantaFe
from santafe._utils import checks
from santafe._utils.arrays import Bits, Ints
from santafe._utils.memory import require_memory
from santafe.neural._encoding import ASK, USUAL, Encoding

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
    process : SantaFe
        The source.
    T : int
        The number of statements.
    encoding : Encoding
        How they are spelled.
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

    Examples
    --------
    >>> from santafe import Multiperiodic, SantaFe
    >>> process = SantaFe(Multiperiodic(c=1), seed=0)
    >>> data = SantaFeDataset(process, 5, Encoding(digits=2), batch_size=3)
    >>> [inputs.tolist() for inputs, targets in data]
    [[[3, 3, 2], [3, 4, 2], [3, 3, 2]], [[3, 5, 2], [3, 3, 2]]]
    """

    def __init__(
        self,
        process: SantaFe,
        T: float,
        encoding: Encoding = USUAL,
        *,
        batch_size: float = 64,
        context: float = 1,
        next_token: bool = False,
        start: float = 0,
        rank: int = 0,
        world_size: int = 1,
    ) -> None:
        checks.instance(process, SantaFe, "process")
        checks.instance(encoding, Encoding, "encoding")
        self._process, self._encoding, self._next_token = process, encoding, next_token
        self._T, self._start = process.narration._span(checks.count(T, "T"), start)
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
        # A seek costs more than a batch does, so one read serves many of them.
        batches_at_a_time = max(1, _STATEMENTS_AT_A_TIME // beginnings.step)
        for i in range(0, len(beginnings), batches_at_a_time):
            group = beginnings[i : i + batches_at_a_time]
            end = min(group[-1] + self._per_batch, self._T)
            k, z = self._process.sample(end - group[0], self._start + group[0])
            for beginning in group:
                here = slice(beginning - group[0], beginning - group[0] + self._per_batch)
                yield self._spell(k[here], z[here])

    def _beginnings(self) -> range:
        """The statements that precede each of this rank's batches."""
        return range(0, self._T, self._per_batch)[self._rank :: self._world_size]

    def _spell(self, k: Ints, z: Bits) -> tuple[Tensor, Tensor]:
        rows = -(-k.size // self._context)
        named = np.flatnonzero(k <= self._encoding.num_facts)
        tokens = np.full((rows * self._context, self._encoding.digits + 2), ASK, np.int64)
        tokens[named, :-1] = self._encoding.questions(k[named]).numpy()
        tokens[named, -1] = z[named]
        targets = np.full_like(tokens, IGNORED)
        predicted = slice(None) if self._next_token else slice(-1, None)
        targets[named, predicted] = tokens[named, predicted]
        return (
            torch.tensor(tokens.reshape(rows, -1)[:, :-1]),
            torch.tensor(targets.reshape(rows, -1)[:, 1:]),
        )
