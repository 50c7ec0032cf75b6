"""What every benchmark shares: a timer, a row of the table, and processes for what is not timed."""

import itertools
import os
import time
from typing import NamedTuple

import joblib


class Row(NamedTuple):
    """Our seconds beside a peer's, and the least ratio of the two that we aim for."""

    case: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    goal: float | None = None

    def __str__(self):
        line = f"{self.case:<58} {self.ours:>9.3g} s"
        if self.theirs is None:
            return f"{line}  {self.peer}"
        ratio = self.theirs / self.ours
        line += f"  {self.peer:<22} {self.theirs:>9.3g} s {ratio:>9.2f}x"
        if self.goal is None:
            return line
        return f"{line}  goal {self.goal:.3g}x {'met' if ratio >= self.goal else 'MISSED'}"


def best(call, repeats=3, budget=1.0):
    """The shortest of a few runs, in seconds; a run longer than `budget` is not repeated.

    Compile before calling this.
    """
    times = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def in_parallel(jobs):
    """Give each generator of rows, with its arguments, a process of one thread."""
    parallel = joblib.Parallel(-1, return_as="generator", pre_dispatch="all")
    return itertools.chain.from_iterable(parallel(joblib.delayed(_rows)(*job) for job in jobs))


def _rows(part, *arguments):
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # `joblib.cpu_count` reads it.
    return list(part(*arguments))
