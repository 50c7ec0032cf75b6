"""Fixed tasks over threads or any executor, with results in order, progress and interrupts."""

import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

import joblib
import numpy as np
from numpy.typing import NDArray

from padic import progress
from padic.checks import check_int

# A task is long enough to be worth sending, and short enough to spread and to interrupt.
SHORTEST_TASK, LONGEST_TASK, MAX_TASK_BYTES, USUAL_TASKS = 1e-3, 0.1, 1e6, 32
IN_FLIGHT_PER_THREAD, IN_FLIGHT_ON_EXECUTOR = 3, 256  # An executor's size is not known.
POLL_SECONDS = 0.1  # How often a wait lets the progress bar, and so a Stop button, be heard.

_thread = threading.local()


class Stopped(Exception):
    """Ends a task whose result is no longer wanted."""


def stop_flag() -> NDArray[np.uint8]:
    """Return the cell that tells this thread's kernels to give up."""
    flag: NDArray[np.uint8] = getattr(_thread, "stop", np.zeros(1, np.uint8))
    if flag[0]:
        raise Stopped
    return flag


def chunks(count: int, seconds_each: float, bytes_each: int) -> list[range]:
    """Split realizations into tasks of an even size, by their estimated cost and never by workers.

    Some scores pair off their draws, which is why the size is even.
    """
    size = max(count / USUAL_TASKS, SHORTEST_TASK / seconds_each)
    size = min(size, LONGEST_TASK / seconds_each, MAX_TASK_BYTES / bytes_each)
    even = max(2, int(size) // 2 * 2)
    return [range(first, min(first + even, count)) for first in range(0, count, even)]


@dataclass(frozen=True)
class Pool:
    """Where tasks run: on `workers` threads, by default one per usable CPU, or on an executor.

    No result depends on it, so all pools compare equal, and a cache ignores the one it is given.
    """

    workers: int | None = field(default=None, compare=False)
    executor: Executor | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.workers is not None:
            check_int("workers", self.workers, 1)
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise TypeError(
                f"executor must be a concurrent.futures.Executor, got {self.executor!r}; "
                "for a Dask client, pass client.get_executor()"
            )

    def map[Item, Result](
        self, task: Callable[[Item], Result], items: Sequence[Item], label: str
    ) -> Iterator[Result]:
        """Yield each item's result in order. Few are in flight, so memory does not pile up.

        Even a single worker is a thread, which leaves the caller free to be interrupted.
        """
        workers = self.workers or joblib.cpu_count()  # It respects a container's CPU quota.
        stop, run = np.zeros(1, np.uint8), uuid.uuid4().hex
        executor = self.executor or ThreadPoolExecutor(
            workers, "padic", setattr, (_thread, "stop", stop)
        )
        ahead = IN_FLIGHT_PER_THREAD * workers
        if self.executor:
            ahead = max(IN_FLIGHT_ON_EXECUTOR, workers)
        running: deque[Future[Result]] = deque()
        try:
            with progress.bar(label, len(items)) as advance:
                for done in range(len(items)):
                    for item in items[done + len(running) : done + ahead]:
                        running.append(executor.submit(_call, task, item, run))
                    while not wait([running[0]], timeout=POLL_SECONDS).done:
                        advance(done)
                    advance(done + 1)
                    yield running.popleft().result()
        finally:
            stop[0] = 1
            for future in running:
                future.cancel()
            if executor is not self.executor:
                executor.shutdown()


def _call[Item, Result](task: Callable[[Item], Result], item: Item, run: str) -> Result:
    """Dask names a task by its arguments. Without `run`, a rerun would join cancelled tasks."""
    return task(item)
