"""Which names in a folder are ours, and how a file comes to bear one."""

import errno
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NoReturn

from santafe.shards._formats import FORMATS

# Readers of a Parquet folder pass over names that begin with an underscore or a dot.
SETTINGS = "_santafe.json"
MAX_SHARDS = 10**6

_SHARD = rf"shard-[0-9]{{6}}\.({'|'.join(FORMATS)})"
_DRAFT = rf"\.({_SHARD}|{re.escape(SETTINGS)})\.[0-9a-f]{{32}}\.partial"
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def shard_name(index: int, format: str) -> str:
    return f"shard-{index:06}.{format}"


def new_attempt() -> str:
    """A mark for unfinished files, which no other run will use."""
    return uuid.uuid4().hex


def draft_of(path: Path, attempt: str) -> Path:
    return path.with_name(f".{path.name}.{attempt}.partial")


def shards_in(folder: Path) -> list[Path]:
    return _files(folder, _SHARD)


def settings_in(folder: Path) -> list[Path]:
    return _files(folder, re.escape(SETTINGS))


def drafts_in(folder: Path) -> list[Path]:
    return _files(folder, _DRAFT)


def _files(folder: Path, pattern: str) -> list[Path]:
    paths = sorted(path for path in folder.iterdir() if re.fullmatch(pattern, path.name))
    for path in paths:
        if path.exists() and not path.is_file():
            raise FileExistsError(f"{path} is not a file: move it, or choose another folder")
    return paths


def refuse(reason: str) -> NoReturn:
    raise FileExistsError(
        f"{reason}. To start afresh, choose another folder, or replace this one's shards "
        "with overwrite=True"
    )


@contextmanager
def publishing(draft: Path, path: Path) -> Iterator[BinaryIO]:
    """Write to `draft`, which becomes `path` once all of it is on the disk."""
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise OSError(
                error.errno,
                f"no room on the disk for {path} ({os.strerror(error.errno)}). "
                "Finished shards are kept: make room, and run again to resume",
            ) from error
        raise
    finally:
        draft.unlink(missing_ok=True)
