"""The best member of a model family for an observation."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from padic.checks import positive, whole
from padic.engine.pool import Pool
from padic.engine.random import settled
from padic.inference.metrics import Estimate, Metric
from padic.inference.observation import Observation, observed
from padic.inference.search import MAX_DEGREE, Curve, Entry, Search
from padic.models.base import Model

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """The best model, its score on fresh draws, and the curve of its shape against density.

    `model` is None if no draw came near the data.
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

    def __post_init__(self) -> None:
        for column in self.curve:
            column.flags.writeable = False

    @property
    def mean_degree(self) -> float:
        """The best model's expected mean degree, or NaN without one."""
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
        }

    def to_frame(self) -> pd.DataFrame:
        """Return the curve, a row per density."""
        import pandas as pd

        names = "density", "mean degree", self.metric, "stderr"
        return pd.DataFrame(dict(zip(names, self.curve, strict=False)))

    def __repr__(self) -> str:
        if self.model is None:
            return (
                f"No {self.family} draw came near the observed sizes, so there is no best fit. "
                "Try another model, fewer sizes or a wider kernel."
            )
        return f"{self.model}: {self.metric} = {self.score}, mean degree {self.mean_degree:.2f}"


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
    count then fixes the density). The default is T for a few sizes, and the distance for more.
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
        realizations = whole("realizations", realizations, 4)
    top = MAX_DEGREE if max_mean_degree is None else positive("max_mean_degree", max_mean_degree)
    if whole("n", fixed.pop("n", seen.n)) != seen.n:
        raise ValueError(f"n comes from the observation, which has {seen.n:,} vertices")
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
                f"the graph's edges fix the mean degree at {2 * scorer.summary.edges / seen.n:.3g}; "
                "leave the density free, or fit Observation(seen.n, seen.sizes)"
            )
    search = Search(scorer, settled(seed), top, density)
    scorer.summary.sampler(models[0], np.zeros(1)).compile()
    if len(models) > 1:
        models = [search.race(list(pool.map(search.entry, models, "Scouting")), list(fixed), pool)]
    options = {"kernel": kernel, "width": width, "k": scorer.summary.k} if scorer.sign > 0 else {}
    options |= {"max_mean_degree": top, "fixed": given}
    return tuned(seen, search, models[0], pool, realizations, tuple(options.items()))


def tuned(
    seen: Observation,
    search: Search,
    shape: Model,
    pool: Pool,
    realizations: int | None = None,
    options: tuple[tuple[str, Any], ...] = (),
) -> Fit:
    """Fit one shape's density: a pilot, the curve, a close look at its peak, then fresh draws."""
    metric = search.metric
    [entry] = pool.map(search.entry, [shape], "Scouting")
    pilot = search.curve(entry, 0, search.draws(entry, 0.1, 32, 10_000), pool)
    best = (metric.sign * pilot.values).argmax()
    if realizations is None:
        needed = (pilot.stderr[best] / max(pilot.values[best], 1e-100) / 0.018) ** 2
        needed *= search.draws(entry, 0.1, 32, 10_000)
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
    return Fit(
        shape.at(float(density)) if fresh.near[0] else None,
        Estimate(float(fresh.values[0]), float(fresh.stderr[0])),
        curve,
        type(shape).__name__,
        metric.name,
        realizations,
        seen,
        search.seed,
        options,
    )
