"""A calibrated test of "ER is enough" against every hierarchy of the search's grid at once."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from padic.checks import real, whole
from padic.engine.pool import Pool
from padic.engine.random import derive, settled
from padic.inference.classifier import Classifier
from padic.inference.metrics import Estimate
from padic.inference.observation import Observation, observed
from padic.inference.summary import Summary
from padic.models.base import Floats, Model, Sampler
from padic.models.er import ER
from padic.models.parg import PARG

MAX_N = 20_000
MAX_SECONDS = 3600
SIMULATIONS = {"largest sizes": 40_000, "all sizes": 20_000, "graph": 2_000}
TRAINING_ROWS = {"largest sizes": 1_000_000, "all sizes": 500_000}  # For graphs, by their size.


def check_cost(seen: Observation, force: bool, share: float = 1.0) -> None:
    """Refuse at once what would take very long; `share` is the job's part of a whole `assess`."""
    edges = seen.edges or 0
    seconds = share * (0.025 * seen.n + edges * (0.004 + (2 * edges / seen.n) ** 2 * 3e-5))
    if not force and (seen.n > MAX_N or seconds > MAX_SECONDS):
        fewer = ", or leave out the edges with Observation(seen.n, seen.sizes)" * bool(edges)
        raise ValueError(
            f"this would take roughly {math.ceil(seconds / 60):,} minutes of one core, and the "
            f"limits are n = {MAX_N:,} and an hour. To run it, pass force=True, with workers= or "
            f"executor= to spread the work{fewer}"
        )


class HierarchyTest:
    """Could ER, at any density, have given data that look as hierarchical as these?

    The statistic is one classifier, trained on ER against all hierarchies of the grid, so looking
    at many costs no further correction. For sizes, the p-value is the worst over a fine grid of
    densities from empty to connected. For a graph it is conditional on the number of edges. Each
    density gets `simulations` draws, by default 40,000, 20,000 or 2,000 as the evidence grows.
    They are kept, and serve every observation of the same n and kind as `like`. Of a list of sizes
    that stops short of n, the 8 largest count.

    A built test's own false-alarm rate carries the error of those draws: 0.005 for 2,000.

    A small p-value rejects ER. It does not show a hierarchy: `assess` asks what else would do.

    >>> tianjin = Observation(136, [44, 17, 11])
    >>> HierarchyTest(like=tianjin, seed=1).p_value(tianjin) > 0.05
    True
    """

    def __init__(
        self,
        like: Observation | Iterable[int],
        *,
        simulations: int | None = None,
        force: bool = False,
        seed: int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        like = observed(like)
        self.n, self.evidence, self.seed = like.n, like.evidence, settled(seed)
        default = SIMULATIONS[like.evidence]
        self.simulations = whole(
            "simulations", default if simulations is None else simulations, 19, 10**6
        )
        self._summary, self._pool, self._force = Summary.of(like), Pool(workers, executor), force
        self._classifiers: dict[int, Classifier] = {}
        self._nulls: dict[int, Floats] = {}
        check_cost(like, force, share=0.3)
        if like.edges is None:
            self._null(0)

    def p_value(self, seen: Observation | Iterable[int]) -> float:
        """Return the p-value, which is at least 1 / (simulations + 1)."""
        seen = observed(seen)
        few = self.evidence == "largest sizes"
        # Fewer than k components are their own k largest.
        whole_list = seen.evidence == "all sizes" and len(seen.sizes) <= self._summary.k
        same = seen.evidence == self.evidence and Summary.of(seen).k == self._summary.k
        if seen.n != self.n or not (same or (few and whole_list)):
            raise ValueError(
                f"this test is for {_describe(self.evidence, self._summary)}, and the observation "
                f"has {_describe(seen.evidence, Summary.of(seen))}; "
                "build another with HierarchyTest(like=seen)"
            )
        if not seen.informative:
            return 1.0
        check_cost(seen, self._force, share=0.3)
        return float(self._p_values(self._summary.row(seen)[None])[0])

    def power(
        self,
        model: Model,
        realizations: int = 2000,
        *,
        level: float = 0.05,
        seed: int | None = None,
    ) -> Estimate:
        """Return the share of a model's draws that the test rejects; for ER, its false alarms.

        The error is that of these draws, for this test as built. `seed` defaults to the test's.
        """
        if not isinstance(model, Model) or model.n != self.n:
            raise ValueError(f"need a model with this test's n = {self.n:,}, got {model!r}")
        realizations, level = whole("realizations", realizations, 2), real("level", level, 0, 1)
        summary, key = self._summary, derive(self.seed if seed is None else settled(seed), 3)
        if summary.edges is None:
            sampler = model.sampler(np.array([model.density], float), summary.k, summary.bins)
        else:
            sampler = model.graph_sampler(None, summary.k, summary.bins)
        rows = sampler.samples(key, realizations, self._pool)[0]
        share = float(np.mean(self._p_values(rows) <= level))
        steadied = (share * realizations + 1) / (realizations + 2)  # So the error is never 0.
        return Estimate(share, math.sqrt(steadied * (1 - steadied) / realizations))

    def _p_values(self, rows: NDArray[Any]) -> Floats:
        graphs = self._summary.edges is not None
        edges = rows[:, -4].astype(int) if graphs else np.zeros(len(rows), int)
        above = np.zeros(len(rows))
        for count in np.unique(edges).tolist():
            root, these = math.isqrt(count), edges == count
            nulls = self._null(root)[[count - root * root]] if graphs else self._null(0)
            # A tie counts against the data, and rounding must not break one.
            scores = self._classifier(root)(rows[these]) - 1e-9
            above[these] = self.simulations - np.min(
                [n.searchsorted(scores) for n in nulls], axis=0
            )
        return (1 + above) / (1 + self.simulations)

    def _null(self, root: int) -> Floats:
        """ER's sorted scores at each density, or at each edge count with this whole root."""
        if root not in self._nulls:
            sampler = self._sampler(ER(self.n, 0), self._degrees(), range(root**2, (root + 1) ** 2))
            key, classifier = derive(self.seed, 2, root), self._classifier(root)
            with threadpool_limits(1):
                scores = list(sampler.blocks(key, self.simulations, self._pool, classifier))
            self._nulls[root] = np.sort(np.hstack(scores), axis=1)
        return self._nulls[root]

    def _degrees(self) -> Floats:
        """Mean degrees from empty to connected, closest where a giant component forms.

        Up to 3, a step adds about one standard deviation of edges. Past 2,000 vertices the steps
        stop shrinking; they are still far narrower than the critical window, n^(-1/3).
        """
        steps = min(120, int(2.5 * self.n**0.5) + 10)
        dense = np.geomspace(3, math.log(self.n) + 8, 16)
        return np.union1d(np.linspace(0, 3**0.5, steps)[:-1] ** 2, dense)

    def _sampler(self, model: Model, degrees: Floats, edges: Iterable[int]) -> Sampler:
        summary = self._summary
        if summary.edges is None:
            return model.sampler(np.unique(model.densities_at(degrees)), summary.k, summary.bins)
        possible = [count for count in edges if count <= math.comb(self.n, 2)]
        return model.graph_sampler(possible, summary.k, summary.bins)

    def _classifier(self, root: int) -> Classifier:
        """The statistic. Graphs get one for each doubling of the mean degree, and one below 1/2."""
        lowest = max(2, math.ceil(self.n**0.5 / 2))
        octave = int(2 * math.log2(root / lowest)) if root >= lowest else -1
        if octave not in self._classifiers:
            top = math.ceil(lowest * 2 ** ((octave + 1) / 2)) ** 2
            bottom = math.ceil(lowest * 2 ** (octave / 2)) ** 2 if octave >= 0 else 0
            edges = np.unique(np.linspace(bottom, min(top, math.comb(self.n, 2)), 8).astype(int))
            key = derive(self.seed, 1, octave + 1)
            shapes = PARG.candidates(self.n)[self.n > 2 :]  # The first is ER.
            null = self._sampler(ER(self.n, 0), self._degrees(), edges)
            rows = TRAINING_ROWS.get(self.evidence) or int(np.clip(2e7 / top, 8000, 60_000))
            draws = max(2, rows // null.steps)
            null_rows = null.samples(key, draws, self._pool)
            # The mean degrees at which several big clusters arise, in five interleaved grids so
            # that the classifier cannot learn one by heart.
            low, high = (1.0, 3.5) if self.evidence == "largest sizes" else (0.7, 3.0)
            degrees = np.linspace(low, high, 40)
            samplers = [self._sampler(s, degrees[i % 5 :: 5], edges) for i, s in enumerate(shapes)]
            draw = functools.partial(_training_rows, key, rows / len(shapes))
            other = np.vstack(list(self._pool.map(draw, list(enumerate(samplers)), "Learning")))
            with threadpool_limits(1):
                self._classifiers[octave] = Classifier.learn(self._summary, null_rows, other, key)
        return self._classifiers[octave]

    def __repr__(self) -> str:
        kind = _describe(self.evidence, self._summary)
        return f"HierarchyTest for {kind}, {self.simulations:,} simulations a density"


def _describe(evidence: str, summary: Summary) -> str:
    article = {"largest sizes": f"the {summary.k} ", "graph": "a "}.get(evidence, "")
    return f"{article}{evidence} with n = {summary.n:,}"


def _training_rows(key: int, wanted: float, numbered: tuple[int, Sampler]) -> NDArray[Any]:
    number, sampler = numbered
    rows = sampler.samples(derive(key, number), math.ceil(wanted / sampler.steps))
    return rows.reshape(-1, sampler.width)
