"""Write a stream of any length to a folder, as files that NumPy, pandas and Arrow open."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Literal

from santafe._narrations.base import reachable, theory_of
from santafe._process import SantaFe
from santafe._utils import checks, executors
from santafe._utils.progress import Bar
from santafe.shards import _disk_space, _folder, _formats, _run, _settings

__all__ = ["write"]

_SHARD_SIZE = 10**7


def write(
    process: SantaFe,
    n: float,
    folder: str | os.PathLike[str],
    *,
    start: float = 0,
    format: Literal["npy", "csv", "parquet"] = "npy",
    shard_size: float = _SHARD_SIZE,
    overwrite: bool = False,
    executor: Executor | None = None,
    progress: bool = False,
) -> list[Path]:
    """Write ``process.sample(n, start)`` as shards with the columns k and z.

    A shard gets its name only when it is whole, and the same call resumes a run that was cut
    short. Memory does not grow with `shard_size`.

    Parameters
    ----------
    process : SantaFe
        The text, with any narration.
    n : int
        The number of statements.
    folder : path
        Receives ``shard-000000.npy``, ... and their settings, ``_santafe.json``. It is made if
        need be, and files with other names are left alone.
    start : int
        The number of statements to skip.
    format : {"npy", "csv", "parquet"}
        Parquet needs pyarrow.
    shard_size : int
        The rows in each shard but the last. There can be a million shards.
    overwrite : bool
        Remove the folder's shards and settings, and start afresh.
    executor : concurrent.futures.Executor, optional
        Gets one task for each shard, or for several in a row where a late start is costly, and
        is left open. The bytes do not depend on it. Its workers must see the folder under the
        same path.
    progress : bool
        Show a progress bar on standard error.

    Returns
    -------
    list of Path
        All the shards, in the order of the stream.

    Raises
    ------
    FileExistsError
        If the folder holds other settings, or a shard that does not belong to this stream.
    OSError
        If the stream would not fit on the disk, or the disk fills up. Finished shards are kept.

    References
    ----------
    The manual's page on the shard format.

    Examples
    --------
    >>> import santafe as sf
    >>> process = sf.SantaFe(sf.Multiperiodic(c=1))
    >>> [path.name for path in sf.shards.write(process, 2000, "data", shard_size=1000)]
    ['shard-000000.npy', 'shard-000001.npy']
    """
    checks.instance(process, SantaFe, "process")
    checks.instance(overwrite, bool, "overwrite")
    if executor is not None:
        checks.instance(executor, Executor, "executor")
    n, start = reachable(process.narration, n, start)
    shard_size = checks.count(shard_size, "shard_size", 1)
    _formats.named(format)
    plan = _plan(n, start, shard_size, format)
    settings = _settings.describe(process, n, start, shard_size, format)
    folder = _as_folder(folder)
    _disk_space.require_room(process, n, format, folder.absolute())
    folder.mkdir(parents=True, exist_ok=True)

    # Workers need not share our working directory.
    run = _run.Run(process, folder.absolute(), format, settings)
    list(executors.results([run.rehearse], executor))
    if overwrite:
        run.clear()
    finished = run.begin(plan)

    done = sum(plan[name].n for name in finished)
    with Bar(
        total=n, initial=done, unit=" rows", unit_scale=True, miniters=1, disable=not progress
    ) as bar:
        report = bar.update if executor is None else None
        missing = {name: shard for name, shard in plan.items() if name not in finished}
        # Without workers, one task carries the narration's state through all the shards.
        seek_cost = theory_of(process.narration).seek_cost if executor else lambda _: math.inf
        # The fresh mark also keeps Dask from answering a task from its cache.
        attempt = _folder.new_attempt()
        tasks = (partial(run.write, x, attempt, report) for x in _batches(missing, seek_cost))
        for rows in executors.results(tasks, executor):
            bar.update(rows)
    return [folder / name for name in plan]


def _plan(n: int, start: int, shard_size: int, format: str) -> dict[str, _run.Shard]:
    if n > shard_size * _folder.MAX_SHARDS:
        raise ValueError(
            f"a folder holds at most {_folder.MAX_SHARDS:,} shards, so for n = {n:,} the "
            f"shard size must be at least {-(-n // _folder.MAX_SHARDS):,}, not {shard_size:,}"
        )
    return {
        _folder.shard_name(index, format): _run.Shard(*piece)
        for index, piece in enumerate(checks.pieces(n, start, shard_size))
    }


def _batches(
    shards: dict[str, _run.Shard], seek_cost: Callable[[int], float]
) -> Iterator[dict[str, _run.Shard]]:
    """Successive shards, with enough rows in each batch to repay the seek to its start."""
    batch: dict[str, _run.Shard] = {}
    for name, shard in shards.items():
        if not batch:
            wanted = seek_cost(shard.start)
        batch[name] = shard
        if (wanted := wanted - shard.n) <= 0:
            yield batch
            batch = {}
    if batch:
        yield batch


def _as_folder(name: str | os.PathLike[str]) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise TypeError(f"folder must be a path, not {name!r}")
    if name == "":  # an unset shell variable, which Path would take for "."
        raise ValueError("folder must not be an empty name")
    folder = Path(name)
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file, and shards need a folder")
    return folder
