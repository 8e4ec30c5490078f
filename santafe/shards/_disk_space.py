"""Refuse a stream that the disk cannot hold, before anything is written or removed."""

import errno
import io
import shutil
from pathlib import Path

from santafe._process import SantaFe
from santafe.shards import _folder, _formats

_LONGEST_ROW = 22  # bytes, in a CSV file with a fact of 19 digits
_ROWS_WEIGHED = 2**20


def require_room(process: SantaFe, n: int, format: str, folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    disk = shutil.disk_usage(nearest)
    if not disk.total:  # some network drives report no size at all
        return
    # These are kept as part of the stream, or else removed.
    ours = _folder.shards_in(folder) + _folder.drafts_in(folder) if folder.is_dir() else []
    room = disk.free + sum(path.stat().st_size for path in ours if path.exists())
    if n * _LONGEST_ROW > room and (size := _weight(process, n, format)) > room:
        raise OSError(
            errno.ENOSPC,
            f"no room on the disk for {folder}: {n:,} rows as {format} take about "
            f"{size / 1e9:,.1f} GB, and {room / 1e9:,.1f} GB are free",
        )


def _weight(process: SantaFe, n: int, format: str) -> float:
    """Judged by the first rows of the text, which are the quickest to make and the shortest."""
    rows, file = min(n, _ROWS_WEIGHED), io.BytesIO()
    _formats.named(format).write(file, rows, [process.sample(rows)])
    return file.getbuffer().nbytes * n / rows
