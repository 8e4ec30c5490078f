"""Refuse a request that memory cannot hold."""

from collections.abc import Iterator
from pathlib import Path

import psutil

_ALWAYS_FITS = 2**24

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# For each version of Linux's control groups, by the name of its controller: the files with a
# group's limit and its use, and the statistic for the part of that use which is spare cache.
_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def require_memory(size: int, request: str) -> None:
    """Refuse now what the system would grant, and then kill the process for using."""
    if size > _ALWAYS_FITS and size > (free := free_memory()):
        raise MemoryError(
            f"{request} needs {size / 2**30:,.1f} GiB of memory and {free / 2**30:,.1f} GiB "
            "are free; ask for it in pieces"
        )


def free_memory() -> int:
    """In bytes, under the limits of any container or batch job, which psutil does not see."""
    return int(min([psutil.virtual_memory().available, *_room_in_groups()]))


def _room_in_groups() -> Iterator[int]:
    try:
        lines = _MEMBERSHIP.read_text().splitlines()
    except OSError:  # not Linux
        return
    for _, controller, name in (line.split(":", 2) for line in lines):
        if controller not in _FILES:
            continue
        # A limit may be set on any ancestor, and a container sees its own group as the root.
        group = Path(name.lstrip("/"))
        for folder in group, *group.parents:
            if (room := _room(_GROUPS / controller / folder, *_FILES[controller])) is not None:
                yield room


def _room(group: Path, limit: str, use: str, spare: str) -> int | None:
    try:
        room = int((group / limit).read_text()) - int((group / use).read_text())
        lines = (group / "memory.stat").read_text().splitlines()
    except (OSError, ValueError):  # no such group, or the limit "max"
        return None
    statistics = dict(line.split() for line in lines)
    return max(0, room + int(statistics.get(spare, 0)))
