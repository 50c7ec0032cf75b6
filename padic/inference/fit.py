"""The best member of a model family for an observation."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from padic.checks import check_int, check_positive, check_seed
from padic.engine.census import column
from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.estimates import LEVEL, Estimate
from padic.inference.goodness_of_fit import goodness_of_fit
from padic.inference.metrics import Metric
from padic.inference.observation import Observation, as_observation
from padic.inference.search import MAX_DEGREE, Candidate, Curve, Search
from padic.models.base import Model
from padic.models.graphs import graph_sampler
from padic.shown import Result

if TYPE_CHECKING:
    import pandas as pd

# A budget is some seconds of simulation, and the fewest and the most draws.
PILOT, PLENTY = (0.1, 32, 10_000), (0.5, 0, 100_000)
SCORE_SECONDS, FEWEST_SCORED, MOST_SCORED = 3.0, 100, 2_000_000
PRECISION = 0.018  # The score's relative error: a little under the 2% that is promised.
FEWEST_DRAWS = 4  # Two pairs, as the energy score's error needs.
# The curve shows 41 densities that score within this share of the best; its peak gets 15 more.
CURVE_POINTS, SIMILARITY_SPAN, DISTANCE_SPAN, PEAK_POINTS, PEAK_SPAN = 41, 0.95, 1.5, 15, 0.05
MIN_ERRORS = 1.4  # A similarity that rests on a single draw is as large as its own error.
# A density is corrected until some draws of 40,000 edges in all are within 1% of the count.
CORRECTIONS, EDGES_DRAWN, EDGE_TOLERANCE = 6, 40_000, 0.01


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Result):
    """The answer of `fit`: the best model, its score, and that score's curve against density.

    Attributes
    ----------
    model : Model or None
        The best model, or None if hardly a draw came near the data.
    score : Estimate
        Its score on fresh draws.
    curve : Curve
        The arrays `densities`, `mean_degrees`, `values` and `stderr`, and how many draws came
        `near` the data, all at the best shape parameters.
    family, metric : str
        The names of the model's class and of the score.
    realizations : int
        The number of draws behind the score.
    seen : Observation
        What was fitted.
    seed : int
        The seed that repeats this result.
    options : tuple
        The further arguments of `fit`, as pairs of name and value.
    check : float or None
        With the distance, which has a least value however far off the family is: the p-value of a
        goodness-of-fit test of the best model, at any density.
    """

    model: Model | None
    score: Estimate
    curve: Curve
    family: str
    metric: str
    realizations: int
    seen: Observation
    seed: int
    options: tuple[tuple[str, Any], ...] = ()
    check: float | None = None

    def __post_init__(self) -> None:
        for values in self.curve:
            values.flags.writeable = False

    @property
    def mean_degree(self) -> float:
        """The best model's expected mean degree, or NaN without one."""
        if self.model and self.metric == "distance" and self.seen.edges is not None:
            return 2 * self.seen.edges / self.seen.n
        return self.model.degree_at(self.model.density) if self.model else np.nan

    @property
    def parameters(self) -> dict[str, Any]:
        """What was asked and what was found, as plain values."""
        return {
            "family": self.family,
            "n": self.seen.n,
            "sizes": list(self.seen.sizes),
            "evidence": self.seen.evidence,
            "metric": self.metric,
            **dict(self.options),
            "model": self.model.parameters if self.model else None,
            "score": self.score.value,
            "stderr": self.score.stderr,
            "realizations": self.realizations,
            "check": self.check,
        }

    def to_frame(self) -> pd.DataFrame:
        """Return the curve as a table.

        Returns
        -------
        pandas.DataFrame
            A row for each density, with the mean degree, the score and its standard error.
        """
        import pandas as pd

        names = "density", "mean degree", self.metric, "stderr"
        return pd.DataFrame(dict(zip(names, self.curve, strict=False)))

    def _blocks(self) -> list[str]:
        if self.model is None:
            return [
                f"No {self.family} draw, or hardly one, came near the data, so there is no winner. "
                "Try another model, fewer sizes or a wider kernel."
            ]
        blocks = [f"{self.model}: {self.metric} = {self.score}, mean degree {self.mean_degree:.2f}"]
        if self.check is not None and self.check <= LEVEL:
            blocks.append(
                f"Even so, it could hardly have produced the data (p = {self.check:.2g})."
            )
        return blocks


def fit(
    seen: Observation | Iterable[int],
    family: type[Model],
    *,
    metric: str | None = None,
    kernel: str = "gaussian",
    width: float = 0.1,
    k: int | None = None,
    max_mean_degree: float | None = None,
    realizations: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    **fixed: Any,
) -> Fit:
    """Find the model of a family that matches an observation best.

    Parameters
    ----------
    seen : Observation, graph or list of sizes
        The data. A plain list holds every cluster.
    family : type
        A model class, such as `padic.ER` or `padic.PARG`.
    metric : {"S", "T", "binned", "distance"}, optional
        S and T are as in `similarity`, and "binned" is eq. 4 of Hua & Hovestadt (2021). The
        distance is the energy score of standardised summaries; for a graph, the edge count then
        fixes the density. The default is T for up to five sizes, and the distance for more.
    kernel : {"gaussian", "poisson"}
        As in `similarity`.
    width : float
        As in `similarity`.
    k : int, optional
        How many of the largest sizes S and T use: by default all that are given, or three of a
        full list.
    max_mean_degree : float, optional
        Where the search for the density stops; by default 128.
    realizations : int, optional
        The fresh draws that score the winner: by default enough for an error of 2%, unless that
        would take more than a few seconds.
    seed : int, optional
        The same seed gives the same result, on any workers. By default it is fresh.
    workers : int, optional
        The number of threads; by default one for each usable CPU.
    executor : concurrent.futures.Executor, optional
        Where to simulate instead, such as a Dask client's `get_executor()`.
    **fixed
        Parameters of the family that keep the given value. The others are searched, starting from
        `family.candidates(n)`; for the PARG that is `padic.models.parg.grid(n)`.

    Returns
    -------
    Fit
        The best `model`, its `score` and its `curve`.

    Examples
    --------
    >>> best = fit(padic.Observation(136, [30, 13]), padic.ER, metric="S", seed=1)
    >>> round(best.mean_degree, 1), round(best.score.value, 2)
    (1.1, 0.16)
    """
    seen, pool = as_observation(seen), Pool(workers, executor)
    if not (isinstance(family, type) and issubclass(family, Model)):
        raise TypeError(f"need a model class, such as padic.ER or padic.PARG; got {family!r}")
    if realizations is not None:
        realizations = check_int("realizations", realizations, FEWEST_DRAWS)
    top = MAX_DEGREE
    if max_mean_degree is not None:
        top = check_positive("max_mean_degree", max_mean_degree)
    if check_int("n", fixed.pop("n", seen.n)) != seen.n:
        raise ValueError(
            f"n comes from the observation, which has {seen.n:,} vertices; for the largest few "
            "clusters among more, pass Observation(n, sizes)"
        )
    given = {
        name: value if isinstance(value, int | float) else str(value)
        for name, value in fixed.items()
    }
    density = fixed.pop(family.DENSITY, None)
    models = family.candidates(seen.n, **fixed)
    if density is not None:
        max(models, key=lambda model: model.max_density).at(density)  # Raises if it is invalid.
        models = [model for model in models if density <= model.max_density]
    scorer = Metric.of(seen, metric, kernel, width, k)
    degree = 2 * (scorer.summary.edges or 0) / seen.n
    if scorer.summary.has_graph and (density is not None or degree > (max_mean_degree or np.inf)):
        raise ValueError(
            f"the edges fix the mean degree at {degree:.3g}; "
            "leave the density free, or fit Observation(seen.n, seen.sizes)"
        )
    search = Search(scorer, check_seed(seed), top, density)
    scorer.summary.sampler(models[0], np.zeros(1)).compile()
    if len(models) > 1:
        candidates = list(pool.map(search.candidate, models, "Bracketing"))
        models = [search.successive_halving(candidates, list(fixed), pool)]
    options = {"kernel": kernel, "width": width, "k": scorer.summary.k} if scorer.sign > 0 else {}
    options |= {"max_mean_degree": top, "fixed": given}
    best = fit_density(seen, search, models[0], pool, realizations)
    if best.model and scorer.name == "distance":
        [tested] = pool.map(partial(goodness_of_fit, search), [best.model], "Testing the fit")
        best = replace(best, check=tested.p_value)
    return replace(best, options=tuple(options.items()))


def fit_density(
    seen: Observation,
    search: Search,
    model: Model,
    pool: Pool,
    realizations: int | None = None,
) -> Fit:
    """Fit a model's density: a pilot run, the curve, a finer grid at its peak, a fresh score."""
    metric = search.metric
    [candidate] = pool.map(search.candidate, [model], "Bracketing")
    draws = search.draws(candidate, *PILOT)
    pilot = search.curve(candidate, 0, draws, pool)
    best = (metric.sign * pilot.values).argmax()
    if realizations is None:
        needed = (pilot.stderr[best] / max(pilot.values[best], 1e-100) / PRECISION) ** 2 * draws
        enough = int(min(needed, MOST_SCORED)) if pilot.near[best] else MOST_SCORED
        single = Candidate(model, candidate.densities[best : best + 1])
        plenty = search.draws(single, *PLENTY)
        realizations = search.draws(single, SCORE_SECONDS, FEWEST_SCORED, max(enough, plenty))
    span = SIMILARITY_SPAN if metric.sign > 0 else DISTANCE_SPAN
    candidate = search.narrowed(model, pilot, span, CURVE_POINTS)
    curve = peak = search.curve(candidate, 1, max(FEWEST_DRAWS, realizations // 8), pool)
    if len(candidate.densities) > 1:
        candidate = search.narrowed(model, curve, PEAK_SPAN, PEAK_POINTS)
        peak = search.curve(candidate, 2, max(FEWEST_DRAWS, realizations // 2), pool)
    density = peak.densities[(metric.sign * peak.values).argmax()]
    fresh = search.curve(Candidate(model, np.array([density])), 3, realizations, pool)
    found = fresh.near[0] and (metric.sign < 0 or fresh.values[0] > MIN_ERRORS * fresh.stderr[0])
    if found and metric.summary.edges is not None:
        density = _density_for_edges(model, metric.summary.edges, derive(search.seed, 4), pool)
    return Fit(
        model.at(float(density)) if found else None,
        Estimate(float(fresh.values[0]), float(fresh.stderr[0])),
        curve,
        type(model).__name__,
        metric.name,
        realizations,
        seen,
        search.seed,
    )


def _density_for_edges(model: Model, edges: int, key: int, pool: Pool) -> float:
    """The density at which a model makes that many edges on average, by simulation.

    A model whose `degree_at` is exact needs none.
    """
    degree = 2 * edges / model.n
    for _ in range(0 if model.EXACT_DEGREE or not edges else CORRECTIONS):
        sampler = graph_sampler(model.at_degree(degree), None, 1, (1,))
        rows = sampler.samples(key, FEWEST_DRAWS + EDGES_DRAWN // edges, pool)
        made = max(rows[0, :, column("edges")].mean(), edges / 2)
        degree *= edges / made
        if abs(made / edges - 1) < EDGE_TOLERANCE:
            break
    return float(model.densities_at([degree])[0])
