"""Share the pieces of an array among threads."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

import numba

# Works on one piece, and yields wherever it may be abandoned.
Job = Callable[[slice], Iterator[None]]

_POLL_SECONDS = 0.1  # an untimed wait does not hear Ctrl-C on Windows


def run_in_pieces(job: Job, size: int, piece: int) -> None:
    """Run `job` over range(size). No thread outlives the call, so a later fork is safe."""
    pieces = -(-size // piece)
    workers = max(1, min(numba.config.NUMBA_NUM_THREADS, pieces))
    abandoned = threading.Event()

    def work(worker: int) -> None:
        # Neighbouring pieces go to one thread, so that two do not fault on the same page.
        for index in range(pieces * worker // workers, pieces * (worker + 1) // workers):
            for _ in job(slice(index * piece, (index + 1) * piece)):
                if abandoned.is_set():
                    return

    if workers == 1:
        work(0)
        return
    for _ in job(slice(0, 0)):  # compile here, where Ctrl-C can interrupt it
        pass
    with ThreadPoolExecutor(workers) as pool:
        try:
            pending = {pool.submit(work, worker) for worker in range(workers)}
            while pending:
                done, pending = wait(pending, _POLL_SECONDS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
        finally:
            abandoned.set()
