"""False alarms, power and coverage in full, on graphs from the literal oracle."""

import numpy as np

from padic import PARG, Overdispersed
from padic.models.parg import grid
from tests import oracles
from tests.inference import calibration
from tests.inference.calibration import KINDS, error, graphs, rejected, ruled_out


def line(case, share, count, goal):
    return f"{case:<58} {share:.3f} ± {error(share, count):.3f}  goal {goal}"


def false_alarms(n):
    count = 2000 if n < 1000 else 500
    tests = [calibration.build_test(n, kind, seed=2) for kind in KINDS]
    for degree in (0.3, 0.8, 1.2, 1.6, 2.5, 5, 15):
        matrices = graphs(oracles.er_chances(n, degree / (n - 1)), count, seed=int(10 * degree))
        for test in tests:
            case = f"false alarms, n = {n}, mean degree {degree}, {test.evidence}"
            yield line(case, rejected(test, matrices), count, "at most 0.05")


def power():
    tests = [calibration.build_test(136, kind, seed=2) for kind in KINDS]
    for (notation, np_), goals in calibration.POWER_GOALS.items():
        matrices = graphs(calibration.parg_chances(notation, 136, np_ / 136), 6000, seed=2)
        for test, goal in zip(tests, goals, strict=True):
            case = f"power, {notation} at np {np_}, {test.evidence}"
            yield line(case, rejected(test, matrices), 6000, f"at least {goal}")


def coverage(n, count=200):
    rng = np.random.default_rng(n)
    for place, degree in zip(rng.integers(1, len(grid(n)), 4), (0.6, 1.2, 2, 4), strict=True):
        shape = PARG(grid(n)[place], 0)
        p = min(degree / (n - 1), shape.max_density)
        matrices = graphs(calibration.parg_chances(str(shape.hierarchy), n, p), count, seed=3)
        for kind in KINDS:
            case = f"coverage, n = {n}, {shape.hierarchy} at {p * (n - 1):.1f}, {kind}"
            yield line(case, 1 - ruled_out([shape], matrices, kind), count, "at least 0.95")


def superspreading(n, count=100):
    """ "Only a hierarchy fits" needs the overdispersed family ruled out, so this bounds it."""
    rng = np.random.default_rng(n)
    for degree, dispersion in ((1.4, 0.1), (1.4, 0.5), (3, 2)):
        matrices = [oracles.overdispersed(n, degree, dispersion, rng) for _ in range(count)]
        shapes = sorted(Overdispersed.candidates(n), key=lambda s: abs(s.dispersion - dispersion))
        for kind in KINDS:
            case = f"true k = {dispersion} ruled out, n = {n}, at {degree}, {kind}"
            yield line(case, ruled_out(shapes, matrices, kind), count, "at most 0.05")


def run():
    yield from power()
    for n in (50, 136, 1000):
        yield from false_alarms(n)
        yield from coverage(n)
        yield from superspreading(n)
