"""A stream that the disk cannot hold is refused before anything changes."""

import shutil
from types import SimpleNamespace

import pytest

import santafe as sf

PROCESS = sf.SantaFe(sf.Multiperiodic(c=1))


def leave(monkeypatch, free):
    usage = SimpleNamespace(total=10**12, free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)


def test_a_vast_job_is_refused(tmp_path, monkeypatch):
    leave(monkeypatch, 78 * 10**9)
    with pytest.raises(OSError, match=r"take about 9,000\.\d GB, and 78\.0 GB are free"):
        sf.shards.write(PROCESS, 1e12, tmp_path / "a" / "data", shard_size=1e9)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("format", ["npy", "csv", "parquet"])
def test_the_estimate_is_close(tmp_path, monkeypatch, format):
    def write(folder):
        return sf.shards.write(PROCESS, 200_000, tmp_path / folder, format=format)

    size = write("whole")[0].stat().st_size
    leave(monkeypatch, 0.95 * size)
    with pytest.raises(OSError, match="no room on the disk"):
        write("tight")
    leave(monkeypatch, 1.05 * size)
    assert write("tight")[0].stat().st_size == size


def test_finished_shards_count_as_room_and_survive_a_refusal(tmp_path, monkeypatch):
    paths = sf.shards.write(PROCESS, 4000, tmp_path, shard_size=1000)
    paths[3].unlink()
    leave(monkeypatch, 10_000)
    with pytest.raises(OSError, match="no room on the disk"):
        sf.shards.write(PROCESS, 40_000, tmp_path, overwrite=True)
    assert [path.exists() for path in paths] == [True, True, True, False]
    assert sf.shards.write(PROCESS, 4000, tmp_path, shard_size=1000) == paths
