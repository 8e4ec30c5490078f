"""Threads, forks and Ctrl-C. Whatever could take the test run down has its own interpreter."""

import hashlib
import os
import threading

import numba
import numpy as np
import pytest

from santafe import Multiperiodic, SantaFe
from santafe._utils.threads import run_in_pieces

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and POSIX signals")


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("size", [0, 1, 7, 8, 100])
def test_pieces_cover_everything_once_and_leave_no_thread(monkeypatch, threads, size):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
    visits, before = np.zeros(size), set(threading.enumerate())

    def job(piece):
        visits[piece] += 1
        yield

    run_in_pieces(job, size, 7)
    assert visits.tolist() == [1] * size
    assert set(threading.enumerate()) <= before


def test_a_failing_piece_stops_the_others(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 2)
    finished = []

    def job(piece):
        if piece.start == 1:
            raise ZeroDivisionError
        if piece.stop:
            for _ in range(3000):
                threading.Event().wait(0.01)
                yield
            finished.append(piece)

    with pytest.raises(ZeroDivisionError):
        run_in_pieces(job, 2, 1)
    assert not finished


@pytest.fixture(scope="module")
def digest():
    """Of a sample that is joined from calls too short to be shared among threads."""
    pieces = SantaFe(Multiperiodic(c=1.5), seed=4).chunks(3e6, 12_345, size=10**5)
    k, z = map(np.concatenate, zip(*pieces, strict=True))
    return hashlib.sha256(k.tobytes() + z.tobytes()).hexdigest()


SAMPLE = """
import hashlib, os
import santafe as sf

def show():
    k, z = sf.SantaFe(sf.Multiperiodic(c=1.5), seed=4).sample(3e6, 12_345)
    print(hashlib.sha256(k.tobytes() + z.tobytes()).hexdigest(), flush=True)

show()
"""

FORK = """
if os.fork() == 0:
    show()
    os._exit(0)
assert os.wait()[1] == 0
show()
"""


@pytest.mark.slow
@pytest.mark.parametrize("threads", ["1", "2", "5"])
def test_any_number_of_threads_gives_the_same_sample(run_python, digest, threads):
    assert run_python(SAMPLE, NUMBA_NUM_THREADS=threads) == digest


@pytest.mark.slow
@posix_only
def test_use_before_and_after_a_fork(run_python, digest):
    assert run_python(SAMPLE + FORK, NUMBA_NUM_THREADS="3").split() == [digest] * 3


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("threads", ["1", "2"])
def test_ctrl_c_stops_long_calls(run_python, threads):
    """Each call would take minutes, and the alarm kills an interpreter that sits one out."""
    program = """
        import os, signal, threading
        import santafe as sf

        signal.signal(signal.SIGINT, signal.default_int_handler)
        clock = sf.Multiperiodic(c=50)
        clock.tokens(9), clock.num_types(9), clock.waiting_time(9)
        for call in (
            lambda: clock.tokens(2**25, start=9e18),
            lambda: clock.num_types([9 * 10**18 + i for i in range(99)]),
            lambda: clock.waiting_time([10**18 + i for i in range(99)]),
        ):
            signal.alarm(15)
            timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
            try:
                timer.start()
                call()
            except KeyboardInterrupt:
                timer.join()
                print(threading.active_count(), clock.num_types(9))
    """
    assert run_python(program, NUMBA_NUM_THREADS=threads).splitlines() == ["1 9"] * 3
