"""Runs that are cut short, and folders that already hold something."""

import errno
import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from tqdm import tqdm

from santafe import Multiperiodic, SantaFe, shards

PROCESS = SantaFe(Multiperiodic(c=1), seed=7)
FORMATS = ["npy", "csv", "parquet"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def write(folder, **changes):
    usual = {"process": PROCESS, "n": 5000, "folder": folder, "shard_size": 2000}
    return shards.write(**usual | changes)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def assert_refused(folder, message, error=FileExistsError, /, **changes):
    before = contents(folder)
    with pytest.raises(error, match=message):
        write(folder, **changes)
    assert contents(folder) == before


KILLED_IN_THE_SECOND_SHARD = """
import os, signal, sys
from santafe import Multiperiodic, SantaFe, shards

class Doomed(SantaFe):
    def sample(self, n, start=0):
        if start >= 3500:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().sample(n, start)

shards._run._ROWS_AT_A_TIME = 500
shards.write(Doomed(Multiperiodic(c=1), seed=7), 5000, sys.argv[1], shard_size=2000)
"""


@pytest.mark.slow
@posix
def test_a_killed_run_resumes(tmp_path):
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    child = subprocess.run([sys.executable, "-c", KILLED_IN_THE_SECOND_SHARD, killed])
    assert child.returncode == -signal.SIGKILL
    (draft,) = killed.glob(".*.partial")
    assert draft.stat().st_size > 0
    assert [path.name for path in killed.glob("shard*")] == ["shard-000000.npy"]
    write(killed)
    write(whole)
    assert contents(killed) == contents(whole)


@pytest.mark.parametrize("format", FORMATS)
def test_only_missing_shards_are_written(tmp_path, capsys, format):
    paths = write(tmp_path, format=format)
    whole = contents(tmp_path)
    paths[1].unlink()
    os.utime(paths[0], (0, 0))
    assert capsys.readouterr().err == ""
    assert write(tmp_path, format=format, progress=True) == paths
    assert contents(tmp_path) == whole
    assert paths[0].stat().st_mtime == 0
    bar = capsys.readouterr().err.strip().split("\r")
    assert "3.00k/5.00k" in bar[0]
    assert "5.00k/5.00k" in bar[-1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"n": 6000}, "n is '5000' there and '6000' here"),
        ({"start": 1}, "start is '0' there"),
        ({"shard_size": 1000}, "shard_size is '2000' there"),
        ({"format": "csv"}, "format is 'npy' there"),
        ({"process": SantaFe(PROCESS.narration, seed=8)}, "knowledge.seed is '7' there"),
        ({"process": SantaFe(Multiperiodic(c=1.1), seed=7)}, "c is '1' there and '11/10' here"),
        ({"process": SantaFe(Multiperiodic(c=1, hands=lambda r: 1), seed=7)}, "narration.kind"),
    ],
)
def test_other_settings_are_refused(tmp_path, changes, message):
    write(tmp_path)
    assert_refused(tmp_path, message, **changes)


def test_a_rule_resumes_only_if_it_gives_the_same_stream(tmp_path):
    def process(rule):
        return SantaFe(Multiperiodic(periods=rule))

    write(tmp_path, process=process(lambda r: r + 1))[-1].unlink()
    # These part ways only in the shard that is missing.
    late = process(lambda r: 2 if r == 115 else r + 1)
    assert (late.narration.tokens(4000) == PROCESS.narration.tokens(4000)).all()
    assert_refused(tmp_path, "narration.sha256", process=late)
    assert write(tmp_path, process=process(list(range(2, 300))))[-1].exists()


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("damage", ["cut", "empty", "text", "seed", "neighbour"])
def test_a_wrong_shard_is_refused(tmp_path, format, damage):
    first, second, _ = write(tmp_path, format=format)
    reseeded = write(tmp_path / "other", format=format, process=SantaFe(PROCESS.narration))
    second.write_bytes(
        {
            "cut": second.read_bytes()[:-4],
            "empty": b"",
            "text": b"my notes, which happen to have this name\n",
            "seed": reseeded[1].read_bytes(),
            "neighbour": first.read_bytes(),
        }[damage]
    )
    assert_refused(tmp_path, f"shard-000001.{format} is damaged", format=format)


@pytest.mark.parametrize("name", ["shard-000003.npy", "shard-000000.csv"])
def test_a_stray_shard_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert_refused(tmp_path, "no _santafe.json says")
    write(tmp_path, overwrite=True)
    (tmp_path / name).write_text("mine")
    assert_refused(tmp_path, "not a shard of this stream")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "not valid JSON"),
        (b"\xff\x00\x80", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[1]", "not a settings file"),
        (b'{"n": 5000}', "not a settings file"),
        (b'{"santafe_shards": 2}', "format version 2"),
        (b'{"santafe_shards": 1}', "n is absent there"),
        (b'{"santafe_shards": 1, "narration": {"kind": "iid"}}', "kind is 'iid' there"),
    ],
    ids=range(8),
)
def test_foreign_settings_are_refused(tmp_path, text, message):
    (tmp_path / "_santafe.json").write_bytes(text)
    assert_refused(tmp_path, message)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_may_be_saved_again_with_remarks(tmp_path, encoding):
    write(tmp_path)[-1].unlink()
    path = tmp_path / "_santafe.json"
    stored = json.loads(path.read_text()) | {"written_by": "santafe 9", "note": "café"}
    path.write_text(json.dumps(stored, sort_keys=True), encoding=encoding)
    assert write(tmp_path)[-1].exists()

    stored["narration"]["tampering"] = "1/2"
    path.write_text(json.dumps(stored))
    assert_refused(tmp_path, "narration.tampering is '1/2' there and absent here")


def test_overwrite_removes_our_files_and_no_others(tmp_path):
    used, fresh = tmp_path / "used", tmp_path / "fresh"
    write(used, format="csv", shard_size=500)
    (used / f".shard-000010.csv.{'0' * 32}.partial").touch()
    theirs = dict.fromkeys(["shard-1.npy", "shard-000000.npy.bak", ".x.partial"], b"mine")
    for name, text in theirs.items():
        (used / name).write_bytes(text)
    write(used, overwrite=True)
    write(fresh)
    assert contents(used) == contents(fresh) | theirs


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"process": PROCESS.narration}, TypeError, "process must be a SantaFe"),
        ({"process": SantaFe(Multiperiodic(periods=[2, 3]))}, ValueError, "runs out"),
        ({"n": 1.5}, ValueError, "n must be a whole number"),
        ({"n": 1e18}, ValueError, "at least 1,000,000,000,000,"),
        ({"start": 2**63 - 2}, OverflowError, r"start \+ n"),
        ({"shard_size": 0}, ValueError, "shard_size must be"),
        ({"format": "xlsx"}, ValueError, "npy, csv, parquet"),
        ({"executor": 4}, TypeError, "executor must be"),
        ({"overwrite": "no"}, TypeError, "overwrite must be"),
    ],
)
def test_a_bad_request_overwrites_nothing(tmp_path, changes, error, message):
    write(tmp_path)
    assert_refused(tmp_path, message, error, **{"overwrite": True} | changes)


def test_a_folder_under_our_name_is_never_removed(tmp_path):
    write(tmp_path)
    (tmp_path / "shard-000009.npy").mkdir()
    assert_refused(tmp_path, "is not a file", overwrite=True)


def test_the_folder_must_be_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError, match="is a file"):
        write("file")
    with pytest.raises(ValueError, match="empty name"):
        write("")
    with pytest.raises(TypeError, match="folder must be a path"):
        write(None)


@posix
@pytest.mark.parametrize("format", FORMATS)
def test_a_write_that_the_system_cuts_short_loses_nothing(tmp_path, format):
    import resource

    last = write(tmp_path, format=format)[-1]
    whole = contents(tmp_path)
    last.unlink()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        assert_refused(tmp_path, "no room on the disk", OSError, format=format)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    write(tmp_path, format=format)
    assert contents(tmp_path) == whole


@pytest.mark.parametrize("threads", [False, True])
def test_a_full_disk_keeps_the_finished_shards(tmp_path, monkeypatch, threads):
    room = [None, None]

    def fsync(descriptor):
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    with ThreadPoolExecutor(1) if threads else nullcontext() as executor:
        with pytest.raises(OSError, match=r"shard-000001\.npy .*run again") as caught:
            write(tmp_path, executor=executor)
        assert contents(tmp_path).keys() == {"_santafe.json", "shard-000000.npy"}
    assert caught.value.errno == errno.ENOSPC


def test_a_run_that_was_replaced_adds_no_shard(tmp_path):
    used, fresh = tmp_path / "used", tmp_path / "fresh"

    class Replaced(SantaFe):
        def sample(self, n, start=0):
            write(used, overwrite=True)
            return super().sample(n, start)

    with pytest.raises(FileExistsError, match="another run"):
        write(used, process=Replaced(Multiperiodic(c=2)))
    write(fresh)
    assert contents(used) == contents(fresh)


def test_a_task_that_starts_after_its_run_was_replaced_adds_no_shard(tmp_path):
    used, fresh = tmp_path / "used", tmp_path / "fresh"

    class Late(ThreadPoolExecutor):
        def submit(self, task):
            if (used / "_santafe.json").exists():
                write(used, overwrite=True)
            return super().submit(task)

    with Late(1) as executor, pytest.raises(FileExistsError, match="another run"):
        write(used, process=SantaFe(Multiperiodic(c=2)), n=10, executor=executor)
    write(fresh)
    assert contents(used) == contents(fresh)


def test_no_thread_outlives_the_call(tmp_path, monkeypatch):
    # tqdm would reuse a thread that another library's bar has left behind.
    monkeypatch.setattr(tqdm, "monitor", None)
    before = set(threading.enumerate())
    write(tmp_path, progress=True)
    started = set(threading.enumerate()) - before
    assert not [each for each in started if "tqdm" in type(each).__module__]
