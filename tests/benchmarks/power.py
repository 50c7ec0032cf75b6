"""The power of the test, the best that any test could do, and the coverage of intervals."""

import math

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from padic import ER, PARG, Chains, Overdispersed, assess
from padic.models.parg import grid
from tests import oracles
from tests.benchmarks.calibration import line
from tests.benchmarks.timing import in_parallel
from tests.inference import calibration
from tests.inference.calibration import KINDS, covered, graphs, rejected, ruled_out

TRACED = (ER, Overdispersed, Chains)
GOALS = [  # The evidence, the null, and the goal for each hierarchy.
    ("graph", None, {"8.17_59": 0.85, "7.20_179": 0.98}),
    ("all sizes", TRACED, {"8.17_59": 0.35, "7.20_179": 0.75}),
    ("all sizes", None, {"8.17_59": 0, "7.20_179": 0, "12.12_353": 0.35}),
    ("largest sizes", None, {"8.17_59": 0, "7.20_179": 0}),
    ("largest sizes", ER, {"8.17_59": 0.27, "7.20_179": 0.85}),
    ("all sizes", ER, {"8.17_59": 0.47, "7.20_179": 0.92}),
    ("graph", ER, {"8.17_59": 0.87, "7.20_179": 0.98}),
]
DENSITY = {"8.17_59": 1.49 / 136, "7.20_179": 1.9 / 136, "12.12_353": 2.5 / 136}


def power(count=2000):
    drawn = {
        name: graphs(calibration.parg_chances(name, 136, p), count, seed=12)
        for name, p in DENSITY.items()
    }
    for kind, null, goals in GOALS:
        test = calibration.build_test(136, kind, seed=2, null=null)
        for name, goal in goals.items():
            case = f"{name}, {test!r}".replace("HierarchyTest for ", "")
            yield line(case, rejected(test, drawn[name]), count, f"at least {goal}")


def ceiling(name, k, count=200_000):
    """The power of a classifier that is told both the hierarchy and the chains' k.

    The chains are as many as the hierarchy's clusters. A test that holds its level for `Chains`
    holds it for this mixture, so by Neyman and Pearson's lemma it can hardly do better.
    """
    bins = (*range(1, 21), 25, 30, 40, 60, 137)

    def rows(model, count, key):
        return model.sampler(np.array([model.density]), 10, bins).samples(key, count)[0]

    def both(key):
        ours = rows(PARG(name, DENSITY[name], 136), count, key)
        clusters, times = np.unique(ours[:, 10:].sum(axis=1), return_counts=True)
        pairs = zip(clusters.tolist(), times.tolist(), strict=True)
        return ours, np.vstack([rows(Chains(136, 1 - c / 136, k), t, key + c) for c, t in pairs])

    told = HistGradientBoostingClassifier(max_iter=300, random_state=0)
    told.fit(np.vstack(both(1000)), np.repeat([1, 0], count))
    ours, theirs = map(told.decision_function, both(2000))
    share = np.mean(ours > np.quantile(theirs, 0.95))
    return line(
        f"{name}, all sizes, told the truth, against chains with k = {k}", share, count, "-"
    )


def intervals(count=500):
    rng = np.random.default_rng(1)
    for R, k, chains, options in (
        (0.7, 0.3, 60, {}),
        (0.3, 0.1, 60, {}),
        (0.9, math.inf, 30, {}),
        (0.7, 0.3, 60, {"smallest": 2}),
        (0.7, 0.3, 60, {"observed": 0.4}),
        (0.7, 0.3, 60, {"generations": 2}),
        (0.9, 1, 300, {"generations": 3}),
        (1.3, 0.5, 60, {"generations": range(1, 4), "observed": 0.6}),
    ):
        for name, share in zip("Rk", covered(R, k, chains, count, rng, **options), strict=True):
            case = f"coverage of {name}, {chains} chains with R = {R}, k = {k}, {options}"
            yield line(case, share, count, "0.95")


def hierarchies(n, count=200):
    rng = np.random.default_rng(n)
    for place, degree in zip(rng.integers(1, len(grid(n)), 4), (0.6, 1.2, 2, 4), strict=True):
        shape = PARG(grid(n)[place], 0)
        p = min(degree / (n - 1), shape.max_density)
        matrices = graphs(calibration.parg_chances(str(shape.hierarchy), n, p), count, seed=3)
        for kind in KINDS:
            case = f"coverage, n = {n}, {shape.hierarchy} at {p * (n - 1):.1f}, {kind}"
            yield line(case, 1 - ruled_out([shape], matrices, kind), count, "at least 0.95")


def unequal_mixing(n, count=100):
    rng = np.random.default_rng(n)
    for degree, dispersion in ((1.4, 0.1), (1.4, 0.5), (3, 2)):
        matrices = [oracles.overdispersed(n, degree, dispersion, rng) for _ in range(count)]
        shapes = sorted(Overdispersed.candidates(n), key=lambda s: abs(s.dispersion - dispersion))
        for kind in KINDS:
            case = f"true dispersion {dispersion} ruled out, n = {n}, at {degree}, {kind}"
            yield line(case, ruled_out(shapes, matrices, kind), count, "at most 0.05")


def ceilings():
    return (ceiling(name, 0.22) for name in ("8.17_59", "7.20_179"))


def among_hubs(count=200):
    rng = np.random.default_rng(1)
    drawn = (oracles.groups_with_hubs(1000, 4, 0.7, 2.1, 10, rng) for _ in range(count))
    p_values = [(x.rewired.p_value, x.p_value) for x in (assess(m, seed=2) for m in drawn)]
    shares = np.mean(np.array(p_values) <= 0.05, axis=0)
    for name, share, goal in zip(("cycles alone", "assess"), shares, ("-", 0.98), strict=True):
        yield line(f"four groups among hubs, n = 1000, {name}", share, count, goal)


def run():
    by_size = [(part, n) for n in (50, 136, 1000) for part in (hierarchies, unequal_mixing)]
    return in_parallel([(power,), (among_hubs,), (ceilings,), (intervals,), *by_size])
