"""The record of what a folder holds. Its keys are a promise: see book/manual/format.md.

Numbers are written as strings, since many JSON readers round whole ones past 2**53.
"""

import json
import reprlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from santafe import __version__
from santafe._narrations.base import Narration
from santafe._process import SantaFe
from santafe._utils.formatting import chance_text

Settings = dict[str, Any]

_MARK, _VERSION = "santafe_shards", 1


def describe(process: SantaFe, n: int, start: int, shard_size: int, format: str) -> Settings:
    """Everything that decides the rows of each shard."""
    return {
        _MARK: _VERSION,
        "narration": _describe_narration(process.narration, start + n),
        "knowledge": _describe_knowledge(process),
        "start": str(start),
        "n": str(n),
        "shard_size": str(shard_size),
        "format": format,
    }


def _describe_knowledge(process: SantaFe) -> Settings:
    if process.drift:
        return {
            "kind": "drifting",
            "drift": chance_text(process.drift),
            "seed": str(process.seed),
        }
    return {"kind": "fixed", "seed": str(process.seed)}


def _describe_narration(narration: Narration, end: int) -> Settings:
    record, name = narration.settings(end), type(narration).__name__
    try:
        # As it will be read back, with lists for tuples and strings for keys.
        stored: Settings = json.loads(json.dumps({"kind": "custom", **record}, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"{name}.settings must give a dict that JSON can hold: {error}"
        ) from None
    return stored


def encode(settings: Settings) -> bytes:
    record = {**settings, "written_by": f"santafe {__version__}"}
    return json.dumps(record, indent=2).encode() + b"\n"


def conflict(path: Path, settings: Settings) -> str | None:
    """Why the file does not record these settings, or None if it does."""
    try:
        stored = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        return f"{path} is not valid JSON ({error})"
    if not isinstance(stored, dict) or _MARK not in stored:
        return f"{path} is not a settings file of santafe"
    if stored[_MARK] != _VERSION:
        return (
            f"{path} has format version {reprlib.repr(stored[_MARK])}, "
            f"and santafe {__version__} knows only the number {_VERSION}"
        )
    # Other keys at the top are remarks. Inside an object, any key may change the stream.
    found = [
        text for key in settings for text in _differences(key, stored.get(key), settings[key])
    ]
    return f"{path} has other settings: {'; '.join(found)}" if found else None


def _differences(name: str, stored: Any, asked: Any) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(asked, dict):
        same_kind = stored.get("kind") == asked.get("kind")
        for key in asked | stored if same_kind else ["kind"]:
            yield from _differences(f"{name}.{key}", stored.get(key), asked.get(key))
    elif isinstance(stored, list) and isinstance(asked, list) and stored != asked:
        # Abridged, two long lists would look the same.
        if len(stored) != len(asked):
            yield f"{name} has {len(stored):,} entries there and {len(asked):,} here"
        else:
            at = next(i for i, entry in enumerate(asked) if entry != stored[i])
            yield from _differences(f"{name}[{at}]", stored[at], asked[at])
    elif stored != asked:
        there, here = ("absent" if x is None else reprlib.repr(x) for x in (stored, asked))
        yield f"{name} is {there} there and {here} here"
