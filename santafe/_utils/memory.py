"""Refuse a request that memory cannot hold."""

import psutil

_ALWAYS_FITS = 2**24


def require_memory(size: int, request: str) -> None:
    """Refuse now what the system would grant, and then kill the process for using."""
    if size > _ALWAYS_FITS and size > (free := psutil.virtual_memory().available):
        raise MemoryError(
            f"{request} needs {size / 2**30:,.1f} GiB of memory and {free / 2**30:,.1f} GiB "
            "are free; ask for it in pieces"
        )
