"""The record of what a folder holds. Its keys are a promise: see book/manual/format.md.

Numbers are written as strings, since many JSON readers round whole ones past 2**53.
"""

import hashlib
import json
import reprlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from santafe import __version__
from santafe._frequencies.distributions import Listed, Zipf
from santafe._narrations.base import Narration
from santafe._narrations.generators.given_hands import Walking
from santafe._narrations.iid import IID
from santafe._narrations.multiperiodic import Multiperiodic
from santafe._narrations.tampered import Tampered
from santafe._process import SantaFe

Settings = dict[str, Any]

_MARK, _VERSION = "santafe_shards", 1
_LISTED_LEVELS = 1000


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
        return {"kind": "drifting", "drift": _spell(process.drift), "seed": str(process.seed)}
    return {"kind": "fixed", "seed": str(process.seed)}


def _describe_narration(narration: Narration, end: int) -> Settings:
    if isinstance(narration, Multiperiodic):
        record = _describe_clock(narration, end)
    elif isinstance(narration, IID):
        record = _describe_draws(narration)
    elif isinstance(narration, Tampered):
        record = _describe_tampering(narration)
    else:
        raise TypeError(f"shards cannot record a narration of type {type(narration).__name__}")
    return record if narration.seed is None else record | {"seed": str(narration.seed)}


def _describe_draws(narration: IID) -> Settings:
    law = narration._law
    if isinstance(law, Listed):
        return {"kind": "categorical", "probabilities": list(map(_spell, law.given.tolist()))}
    return {"kind": "iid", "c": str(law.c), "law": "zipf" if isinstance(law, Zipf) else "clock"}


def _describe_tampering(narration: Tampered) -> Settings:
    return {
        "kind": "tampered",
        "c": str(narration.c),
        "reset": _spell(narration._reset),
        "correlation": _spell(narration._correlation),
        "burst": str(narration._burst),
    }


def _describe_clock(narration: Multiperiodic, end: int) -> Settings:
    standard = {} if narration.c is None else {"c": str(narration.c)}
    if standard and narration._hands is None:
        setting = "aligned" if narration.seed is None else "random"
        return {"kind": "multiperiodic", **standard, "hands": setting}
    # A rule cannot be stored, but its values on the levels that are reached decide the stream.
    assert isinstance(narration._order, Walking)
    levels = narration._order.seen(max(end, 1)).size
    periods, hands = narration._law.first(levels), narration._order.offsets(levels) + 1
    table = np.column_stack([periods[:levels], hands[:levels]]).astype("<i8")
    record: Settings = {
        "kind": "tabulated",
        **standard,
        "levels": str(levels),
        "sha256": hashlib.sha256(table.tobytes()).hexdigest(),
    }
    if levels <= _LISTED_LEVELS:
        record["periods"], record["hands"] = table.T.astype(str).tolist()
    return record


def _spell(chance: float) -> str:
    """The shortest decimal that reads back as this float. A sign on 0 is no other setting."""
    return repr(abs(chance))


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
        same_kind = stored.get("kind") == asked["kind"]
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
