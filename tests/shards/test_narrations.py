"""The settings of random narrations and drifting facts, which users' folders rely on."""

import hashlib
import json
import struct
from fractions import Fraction

import numpy as np
import pytest

from santafe import IID, Multiperiodic, SantaFe, Tampered, shards

RECORDS = [
    (
        Multiperiodic(1.1, hands="random"),
        {"kind": "multiperiodic", "c": "11/10", "hands": "random", "seed": "0"},
    ),
    (
        Multiperiodic(periods=[5, 7, 1], hands="random", seed=3),
        {
            "kind": "tabulated",
            "levels": "3",
            "sha256": hashlib.sha256(struct.pack("<6q", 5, 2, 7, 5, 1, 1)).hexdigest(),
            "periods": ["5", "7", "1"],
            "hands": ["2", "5", "1"],
            "seed": "3",
        },
    ),
    (IID(100, seed=2**70), {"kind": "iid", "c": "100", "law": "clock", "seed": str(2**70)}),
    (IID(0.5, law="zipf", seed=4), {"kind": "iid", "c": "1/2", "law": "zipf", "seed": "4"}),
    (
        IID(probabilities=[1 / 3, -0.0, 0.6666666], seed=5),
        {
            "kind": "categorical",
            "probabilities": ["0.3333333333333333", "0.0", "0.6666666"],
            "seed": "5",
        },
    ),
    (
        Tampered(2, reset=0.05, burst=3, seed=6),
        {
            "kind": "tampered",
            "c": "2",
            "reset": "0.05",
            "correlation": "0.0",
            "burst": "3",
            "seed": "6",
        },
    ),
    (
        Tampered(2, correlation=0.5, seed=7),
        {
            "kind": "tampered",
            "c": "2",
            "reset": "0.0",
            "correlation": "0.5",
            "burst": "1",
            "seed": "7",
        },
    ),
]


def write(process, folder, **changes):
    return shards.write(process, 300, folder, **{"start": 40, "shard_size": 200} | changes)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def rebuild(kind, seed, **keys):
    """A narration from its record, as book/manual/format.md describes it."""
    if kind == "categorical":
        return IID(probabilities=list(map(float, keys["probabilities"])), seed=int(seed))
    if kind == "tabulated":
        return Multiperiodic(**{key: list(map(int, keys[key])) for key in ["periods", "hands"]})
    read = {"c": Fraction, "reset": float, "correlation": float, "burst": int}
    make = {"multiperiodic": Multiperiodic, "iid": IID, "tampered": Tampered}[kind]
    return make(**{key: read.get(key, str)(x) for key, x in keys.items()}, seed=int(seed))


@pytest.mark.parametrize(("narration", "record"), RECORDS, ids=[repr(x) for x, _ in RECORDS])
def test_the_record_is_pinned_and_gives_the_stream_back(tmp_path, narration, record):
    paths = write(SantaFe(narration, seed=9, drift=0.01), tmp_path)
    stored = json.loads((tmp_path / "_santafe.json").read_text())
    assert stored["santafe_shards"] == 1
    assert stored["narration"] == record
    assert stored["knowledge"] == {"kind": "drifting", "drift": "0.01", "seed": "9"}
    rows = np.concatenate([np.load(path) for path in paths])
    again = SantaFe(rebuild(**record), seed=9, drift=0.01)
    np.testing.assert_array_equal([rows["k"], rows["z"]], again.sample(300, 40))


@pytest.mark.parametrize("format", ["npy", "csv", "parquet"])
@pytest.mark.parametrize("narration", [narration for narration, _ in RECORDS], ids=repr)
def test_a_run_resumes(tmp_path, narration, format):
    process = SantaFe(narration, drift=0.01)
    paths = write(process, tmp_path, format=format)
    whole = contents(tmp_path)
    paths[0].unlink()
    write(process, tmp_path, format=format)
    assert contents(tmp_path) == whole


def even(n, last=None):
    return IID(probabilities=[1 / n] * (n - 1) + [last or 1 / n])


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (Multiperiodic(1), Multiperiodic(1, hands="random"), "hands is 'aligned' there"),
        (Multiperiodic(1, hands="random"), Multiperiodic(1), "seed is '0' there and absent"),
        (Multiperiodic(1, hands="random"), Multiperiodic(1, hands="random", seed=1), "seed"),
        (RECORDS[1][0], Multiperiodic(periods=[5, 7, 1], hands="random"), "seed is '3'"),
        (Multiperiodic(1, hands="random"), IID(1), "kind is 'multiperiodic' there"),
        (IID(1), IID(2), "c is '1' there"),
        (IID(1), IID(1, law="zipf"), "law is 'clock' there"),
        (IID(1), IID(1, seed=1), "seed is '0' there"),
        (even(2000), even(2000, 0.0005000001), r"probabilities\[1999\] is '0.0005' there"),
        (even(20), even(21), "has 20 entries there and 21 here"),
        (Tampered(1, reset=0.1), Tampered(1, reset=0.1 + 2e-17), "reset is '0.1' there"),
        (Tampered(1, correlation=0.1), Tampered(1), "correlation is '0.1' there"),
        (Tampered(1, burst=2), Tampered(1, burst=3), "burst is '2' there"),
        (Tampered(1, burst=2), Tampered(1, burst=2, seed=1), "seed is '0' there"),
    ],
)
def test_another_narration_is_refused(tmp_path, first, second, message):
    write(SantaFe(first), tmp_path)
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match=f"other settings: narration.*{message}"):
        write(SantaFe(second), tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("drift", "message"), [(0, "kind is 'drifting' there"), (2e-9, "drift is '1e-09' there")]
)
def test_another_drift_is_refused(tmp_path, drift, message):
    write(SantaFe(Multiperiodic(1), drift=1e-9), tmp_path)
    with pytest.raises(FileExistsError, match=f"knowledge.{message}"):
        write(SantaFe(Multiperiodic(1), drift=drift), tmp_path)


@pytest.mark.parametrize(
    ("narration", "start", "error"),
    [
        (IID(1), 2**62 - 250, OverflowError),
        (Multiperiodic(9, hands="random"), 10**15, ValueError),
        (Tampered(9, burst=2), 10**15, ValueError),
    ],
)
def test_a_time_out_of_reach_touches_nothing(tmp_path, narration, start, error):
    write(SantaFe(narration), tmp_path)
    before = contents(tmp_path)
    for folder in tmp_path, tmp_path / "new":
        with pytest.raises(error, match=r"start \+ n must be"):
            write(SantaFe(narration), folder, start=start, overwrite=True)
    assert contents(tmp_path) == before
