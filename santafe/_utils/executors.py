"""Run tasks here, or on the user's executor."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from typing import TypeVar

from santafe._utils import checks

_Result = TypeVar("_Result")

# Enough to fill a cluster, and few enough that a million tasks do not fill the memory.
_IN_FLIGHT = 2**12


def results(
    tasks: Iterable[Callable[[], _Result]], executor: Executor | None
) -> Iterator[_Result]:
    """What the tasks return, in order. An error cancels those that have not begun."""
    if executor is None:
        yield from (task() for task in tasks)
        return
    checks.instance(executor, Executor, "executor")
    pending: deque[Future[_Result]] = deque()
    try:
        for task in tasks:
            pending.append(executor.submit(task))
            if len(pending) == _IN_FLIGHT:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BaseException as error:
        running = [future for future in pending if not future.cancel()]
        if isinstance(error, Exception):  # Ctrl-C should not have to wait
            wait(running)
        raise
