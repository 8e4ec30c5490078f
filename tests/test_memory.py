"""The memory guard, on imitations of Linux's control groups."""

import psutil
import pytest

import santafe as sf
from santafe._utils import memory

MIB = 2**20


@pytest.fixture
def system(tmp_path, monkeypatch):
    def write(membership, files):
        for name, contents in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{contents}\n")

    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    return write


def version_2(folder, limit):
    stat = f"anon {30 * MIB}\ninactive_file {10 * MIB}"
    files = {"memory.max": limit, "memory.current": 40 * MIB, "memory.stat": stat}
    return {f"{folder}{name}": contents for name, contents in files.items()}


VERSION_1 = {
    "memory/memory.limit_in_bytes": 100 * MIB,
    "memory/memory.usage_in_bytes": 40 * MIB,
    "memory/memory.stat": f"inactive_file 0\ntotal_inactive_file {10 * MIB}",
}


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", version_2("", 100 * MIB)),
        ("0::/job/step", version_2("job/", 100 * MIB) | version_2("job/step/", "max")),
        ("5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/", VERSION_1),
    ],
)
def test_a_limit_is_respected(system, membership, files):
    system(membership, files)
    assert memory.free_memory() == 70 * MIB
    clock = sf.Multiperiodic(c=1)
    assert clock.tokens(3e6).size == 3e6
    with pytest.raises(MemoryError, match="n = 10,000,000 needs"):
        clock.tokens(1e7)


def test_without_a_limit_the_machine_decides(system):
    available = pytest.approx(psutil.virtual_memory().available, rel=0.5)
    assert memory.free_memory() == available
    system("0::/", version_2("", "max"))
    assert memory.free_memory() == available
