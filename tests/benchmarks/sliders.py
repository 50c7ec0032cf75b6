"""Each control's answer, on one core, beside the time to render its finished figure alone."""

import os
import statistics

import matplotlib.pyplot as plt

from padic.plots.style import png
from tests.benchmarks.timing import Row, best
from tests.widgets.explorers import SCRIPTS, explorers, positions


def time_move(box, control, value):
    start, answers, renders = control.value, [], []
    for _ in range(3):
        answers.append(best(lambda: setattr(control, "value", value), 1))
        fig = box.draw(**{name: each.value for name, each in box.controls.items()})
        renders.append(best(lambda fig=fig: png(fig), 1))
        plt.close(fig)
        control.value = start
    return statistics.median(answers), statistics.median(renders)


def run(scripts=SCRIPTS):
    cpus = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cpus)])
    try:
        for path in scripts:
            for box in explorers(path):
                for control in box.controls.values():
                    values = [x for x in positions(control) if x != control.value] or ["7.5.6_7"]
                    times = [time_move(box, control, x) for x in {values[0], values[-1]}]
                    answer, render = max(times, key=lambda pair: pair[0] / pair[1])
                    case = f"{path.stem[:2]}, {control.description[:34]}, the worse end"
                    yield Row(case, answer, "rendering alone", render, 1 / 1.5)
    finally:
        os.sched_setaffinity(0, cpus)
