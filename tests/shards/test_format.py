"""What is stored. A test that fails here means that users' folders would no longer open."""

import hashlib
import json
import math
import struct
import sys
import tracemalloc

import numpy as np
import pyarrow.parquet as pq
import pytest

from santafe import Multiperiodic, SantaFe, shards

PROCESS = SantaFe(Multiperiodic(c=1.1), seed=7)
FORMATS = ["npy", "csv", "parquet"]

VERSION_1 = """{
  "santafe_shards": 1,
  "narration": {"kind": "multiperiodic", "c": "1", "hands": "aligned"},
  "knowledge": {"kind": "fixed", "seed": "0"},
  "start": "0", "n": "6", "shard_size": "4", "format": "%s",
  "written_by": "santafe 0.1.0"
}"""
ROWS = [(1, 0), (2, 1), (1, 0), (3, 1), (1, 0), (4, 0)]
NPY_HEADER = b"{'descr': [('k', '<i8'), ('z', '|i1')], 'fortran_order': False, 'shape': (4,), }"
FIRST_SHARD = {
    "npy": b"\x93NUMPY\x01\x00v\x00"
    + NPY_HEADER.ljust(117)
    + b"\n"
    + b"".join(struct.pack("<qb", *row) for row in ROWS[:4]),
    "csv": b"k,z\n" + b"".join(b"%d,%d\n" % row for row in ROWS[:4]),
}


def read(path):
    if path.suffix == ".npy":
        table = np.load(path, mmap_mode="r")
    elif path.suffix == ".csv":
        table = np.genfromtxt(path, delimiter=",", names=True, dtype=np.int64, ndmin=1)
    else:
        table = pq.read_table(path)
    return np.column_stack([table["k"], table["z"]])


def settings(folder):
    return json.loads((folder / "_santafe.json").read_text())


@pytest.mark.parametrize("format", FORMATS)
def test_shards_hold_the_sample(tmp_path, monkeypatch, format):
    monkeypatch.setattr(shards._run, "_ROWS_AT_A_TIME", 300)
    monkeypatch.setattr(shards._formats, "_CSV_ROWS_AT_A_TIME", 70)
    folder = tmp_path / "new" / "données"
    paths = shards.write(PROCESS, 2001, folder, start=10**12, format=format, shard_size=1e3)
    assert paths == [folder / f"shard-00000{i}.{format}" for i in range(3)]
    assert sorted(folder.iterdir()) == [folder / "_santafe.json", *paths]
    parts = [read(path) for path in paths]
    assert [len(part) for part in parts] == [1000, 1000, 1]
    np.testing.assert_array_equal(np.vstack(parts).T, PROCESS.sample(2001, 10**12))


@pytest.mark.parametrize("format", ["npy", "csv"])
def test_a_folder_of_version_1_resumes(tmp_path, format):
    (tmp_path / "_santafe.json").write_text(VERSION_1 % format)
    (tmp_path / f"shard-000000.{format}").write_bytes(FIRST_SHARD[format])
    paths = shards.write(SantaFe(Multiperiodic(c=1)), 6, tmp_path, format=format, shard_size=4)
    np.testing.assert_array_equal(np.vstack([read(path) for path in paths]), ROWS)


@pytest.mark.parametrize("format", ["npy", "csv"])
def test_a_new_folder_is_version_1(tmp_path, format):
    paths = shards.write(SantaFe(Multiperiodic(c=1)), 6, tmp_path, format=format, shard_size=4)
    assert paths[0].read_bytes() == FIRST_SHARD[format]
    assert settings(tmp_path) | {"written_by": "santafe 0.1.0"} == json.loads(
        VERSION_1 % format
    )


def test_arrow_reads_the_folder_as_one_table(tmp_path):
    shards.write(PROCESS, 25, tmp_path, format="parquet", shard_size=2)
    table = pq.read_table(tmp_path)
    assert table.schema.types == ["int64", "int8"]
    np.testing.assert_array_equal([table["k"], table["z"]], PROCESS.sample(25))


def test_numbers_survive_a_reader_that_has_only_floats(tmp_path):
    shards.write(SantaFe(Multiperiodic(c=0.3), seed=2**70 + 1), 1, tmp_path, start=2**53 + 1)
    stored = json.loads((tmp_path / "_santafe.json").read_text(), parse_int=float)
    assert int(stored["knowledge"]["seed"]) == 2**70 + 1
    assert int(stored["start"]) == 2**53 + 1
    assert stored["narration"]["c"] == "3/10"


def test_an_empty_stream_has_no_shards(tmp_path):
    assert shards.write(SantaFe(Multiperiodic(periods=[2, 1])), 0, tmp_path) == []
    assert settings(tmp_path)["n"] == "0"


def test_a_rule_is_recorded_as_the_levels_that_the_stream_reaches(tmp_path):
    clock = Multiperiodic(periods=lambda r: r + 2, hands=lambda r: 2 if r == 1 else 1)
    shards.write(SantaFe(clock), 3, tmp_path, start=1)
    assert settings(tmp_path)["narration"] == {
        "kind": "tabulated",
        "levels": "4",
        "sha256": hashlib.sha256(struct.pack("<8q", 3, 2, 4, 1, 5, 1, 6, 1)).hexdigest(),
        "periods": ["3", "4", "5", "6"],
        "hands": ["2", "1", "1", "1"],
    }


def test_the_recorded_levels_give_the_stream_back(tmp_path):
    clock = Multiperiodic(c=1, hands=lambda r: math.isqrt(r) if r < 50 else 1)
    (path,) = shards.write(SantaFe(clock), 500, tmp_path, start=4000)
    stored = settings(tmp_path)["narration"]
    again = Multiperiodic(**{key: list(map(int, stored[key])) for key in ["periods", "hands"]})
    assert stored["c"] == "1"
    np.testing.assert_array_equal(again.tokens(500, 4000), np.load(path)["k"])


def test_many_levels_leave_the_settings_small(tmp_path):
    shards.write(SantaFe(Multiperiodic(periods=lambda r: r + 1)), 1, tmp_path, start=10**7)
    assert settings(tmp_path)["narration"].keys() == {"kind", "levels", "sha256"}


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
def test_memory_does_not_grow_with_the_shard(tmp_path, monkeypatch, format):
    monkeypatch.setattr(shards._run, "_ROWS_AT_A_TIME", 2**12)

    def peak(n, name):
        tracemalloc.start()
        try:
            shards.write(PROCESS, n, tmp_path / name, format=format)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    shards.write(PROCESS, 10, tmp_path / "compile", format=format)
    assert peak(2**18, "large") < 1.5 * peak(2**14, "small")


def test_only_parquet_needs_pyarrow(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    (path,) = shards.write(PROCESS, 5, tmp_path, format="csv")
    with pytest.raises(ImportError, match="pip install pyarrow"):
        shards.write(PROCESS, 5, tmp_path, format="parquet", overwrite=True)
    assert path.exists()
