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
from padic.inference.metrics import Metric
from padic.inference.monte_carlo import LEVEL, Estimate
from padic.inference.observation import Observation, observed
from padic.inference.plausibility import check
from padic.inference.search import MAX_DEGREE, Curve, Entry, Search
from padic.models.base import Model

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """The best model, its score on fresh draws, and the curve of its shape against density.

    `model` is None if hardly a draw came near the data. A distance has a least value however far
    off the family is, so with that metric `check` is the p-value for "this shape could have
    produced the data".
    """

    model: Model | None
    score: Estimate
    curve: Curve
    family: str
    metric: str
    realizations: int  # Behind the score.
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
        """Return the curve, a row per density."""
        import pandas as pd

        names = "density", "mean degree", self.metric, "stderr"
        return pd.DataFrame(dict(zip(names, self.curve, strict=False)))

    def __repr__(self) -> str:
        if self.model is None:
            return (
                f"No {self.family} draw, or hardly one, came near the data, so there is no winner. "
                "Try another model, fewer sizes or a wider kernel."
            )
        text = f"{self.model}: {self.metric} = {self.score}, mean degree {self.mean_degree:.2f}"
        if self.check is not None and self.check <= LEVEL:
            text += f"\nEven so, it could hardly have produced the data (p = {self.check:.2g})."
        return text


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
    """Find the model of a family that scores best. Its own keywords, if given, stay fixed.

    The others are searched over `family.candidates(n)`; for the PARG that is the grid of
    `padic.models.parg.grid`. The density's range is found from the data, up to
    `max_mean_degree` (128 by default).

    `metric` is "S" or "T" (see `similarity` for them, `kernel` and `width`), "binned" (Hua &
    Hovestadt 2021, eq. 4) or "distance" (between standardised summaries; for a graph, the edge
    count then fixes the density). The default is T for up to five sizes, and the distance for more.
    Of a full list of sizes, S and T use the `k` largest, by default three.

    The winner is scored again on `realizations` fresh draws: by default enough for an error of
    2%, unless that would take more than a few seconds.

    >>> import padic
    >>> best = fit(padic.Observation(136, [30, 13]), padic.ER, metric="S", seed=1)
    >>> round(best.mean_degree, 1), round(best.score.value, 2)
    (1.1, 0.16)
    """
    seen, pool = observed(seen), Pool(workers, executor)
    if not (isinstance(family, type) and issubclass(family, Model)):
        raise TypeError(f"need a model class, such as padic.ER or padic.PARG; got {family!r}")
    if realizations is not None:
        realizations = check_int("realizations", realizations, 4)
    top = (
        MAX_DEGREE
        if max_mean_degree is None
        else check_positive("max_mean_degree", max_mean_degree)
    )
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
        max(models, key=lambda model: model.max_density).at(density)  # Or say what is wrong.
        models = [model for model in models if density <= model.max_density]
    scorer = Metric.of(seen, metric, kernel, width, k)
    if scorer.summary.edges is not None and (density, max_mean_degree) != (None, None):
        if density is not None or 2 * scorer.summary.edges > top * seen.n:
            raise ValueError(
                f"the edges fix the mean degree at {2 * scorer.summary.edges / seen.n:.3g}; "
                "leave the density free, or fit Observation(seen.n, seen.sizes)"
            )
    search = Search(scorer, check_seed(seed), top, density)
    scorer.summary.sampler(models[0], np.zeros(1)).compile()
    if len(models) > 1:
        models = [search.race(list(pool.map(search.entry, models, "Scouting")), list(fixed), pool)]
    options = {"kernel": kernel, "width": width, "k": scorer.summary.k} if scorer.sign > 0 else {}
    options |= {"max_mean_degree": top, "fixed": given}
    best = tuned(seen, search, models[0], pool, realizations)
    if best.model and scorer.name == "distance":
        [checked] = pool.map(partial(check, search), [best.model], "Checking")
        best = replace(best, check=checked.merit)
    return replace(best, options=tuple(options.items()))


def tuned(
    seen: Observation,
    search: Search,
    shape: Model,
    pool: Pool,
    realizations: int | None = None,
) -> Fit:
    """Fit one shape's density: a pilot, the curve, a close look at its peak, then fresh draws."""
    metric = search.metric
    [entry] = pool.map(search.entry, [shape], "Scouting")
    draws = search.draws(entry, 0.1, 32, 10_000)
    pilot = search.curve(entry, 0, draws, pool)
    best = (metric.sign * pilot.values).argmax()
    if realizations is None:
        needed = (pilot.stderr[best] / max(pilot.values[best], 1e-100) / 0.018) ** 2 * draws
        enough = int(min(needed, 2e6)) if pilot.near[best] else 2_000_000
        single = Entry(shape, entry.densities[best : best + 1])
        plenty = search.draws(single, 0.5, 0, 100_000)
        realizations = search.draws(single, 3.0, 100, max(enough, plenty))
    entry = search.narrowed(shape, pilot, 0.95 if metric.sign > 0 else 1.5, 41)
    curve = peak = search.curve(entry, 1, max(4, realizations // 8), pool)
    if len(entry.densities) > 1:
        entry = search.narrowed(shape, curve, 0.05, 15)
        peak = search.curve(entry, 2, max(4, realizations // 2), pool)
    density = peak.densities[(metric.sign * peak.values).argmax()]
    fresh = search.curve(Entry(shape, np.array([density])), 3, realizations, pool)
    # A similarity that rests on a single draw is as large as its own error.
    found = fresh.near[0] and (metric.sign < 0 or fresh.values[0] > 1.4 * fresh.stderr[0])
    if found and metric.summary.edges is not None:
        density = _matched(shape, metric.summary.edges, derive(search.seed, 4), pool)
    return Fit(
        shape.at(float(density)) if found else None,
        Estimate(float(fresh.values[0]), float(fresh.stderr[0])),
        curve,
        type(shape).__name__,
        metric.name,
        realizations,
        seen,
        search.seed,
    )


def _matched(shape: Model, edges: int, key: int, pool: Pool) -> float:
    """The density at which a shape makes that many edges on average, by simulation.

    A model whose `degree_at` is exact needs none.
    """
    degree = 2 * edges / shape.n
    for _ in range(0 if shape.EXACT_DEGREE or not edges else 6):
        sampler = shape.at(shape.densities_at([degree])[0]).graph_sampler(None, 1, (1,))
        rows = sampler.samples(key, 4 + 40_000 // edges, pool)
        made = max(rows[0, :, column("edges")].mean(), edges / 2)
        degree *= edges / made
        if abs(made / edges - 1) < 0.01:
            break
    return float(shape.densities_at([degree])[0])
