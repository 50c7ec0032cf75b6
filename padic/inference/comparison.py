"""The second step: which model families, and which hierarchies, could have given the data?"""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from padic.engine.pool import Pool
from padic.estimates import LEVEL
from padic.hierarchy import Hierarchy
from padic.inference.fit import Fit, fit_density
from padic.inference.goodness_of_fit import goodness_of_fit
from padic.inference.hierarchy_test import check_cost
from padic.inference.metrics import Metric
from padic.inference.observation import Observation, as_observation
from padic.inference.search import Candidate, Search
from padic.models.achlioptas import Achlioptas
from padic.models.base import Model
from padic.models.chains import Chains
from padic.models.er import ER
from padic.models.hyperbolic import Hyperbolic
from padic.models.overdispersed import Overdispersed
from padic.models.parg import PARG, grid
from padic.shown import Block, Result

FAMILIES: dict[type[Model], str] = {
    ER: "equal mixing",
    PARG: "a hierarchy of equal blocks",
    Overdispersed: "unequal mixing",
    Hyperbolic: "geometry",
    Achlioptas: "links that avoid large clusters",
    Chains: "chains of transmission",
}
REFINEMENTS = 4  # Rounds of trying the models around the best ones, before a family is ruled out.
LEADERS, LEADER_DRAWS = 3, 8  # How many are the best ones, by at least so many draws.
RANKING = 100  # The stages of those rounds' keys start here, past any of a search.
EFFORT = 0.1  # Of the search, as a share of that of `fit`.
SECONDS_PER_MEMBER, SECONDS_PER_EDGE, SECONDS_PER_PATH = 0.025, 0.004, 2e-5  # Rough, as measured.


class Family(NamedTuple):
    """One family of models in a `Comparison`.

    Attributes
    ----------
    name : str
        Its class, such as "PARG".
    fit : Fit
        Its best member.
    p_value : float
        For "some member of it produced the data".
    """

    name: str
    fit: Fit
    p_value: float

    @property
    def fits(self) -> bool:
        """Whether the family passes the goodness-of-fit test at the 5% level."""
        return self.p_value > LEVEL


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """The answer of `Assessment.compare`.

    A family or a hierarchy is ruled out only if a Monte Carlo goodness-of-fit test at the 5% level
    rejects it at every density up to a mean degree of 128. The fits are rougher than `fit`'s.

    Attributes
    ----------
    seen : Observation
        What the models were compared with.
    models : tuple of Family
        Each family's `name`, best `fit`, the `p_value` of its test, and whether it `fits`.
    hierarchies : tuple of Hierarchy
        Those not ruled out, the most plausible first.
    searched : tuple of Hierarchy
        All that were tried.
    seed : int
        The seed that repeats this result.
    """

    seen: Observation
    models: tuple[Family, ...]
    hierarchies: tuple[Hierarchy, ...]
    searched: tuple[Hierarchy, ...]
    seed: int

    @property
    def parameters(self) -> dict[str, Any]:
        """What was seen, and the hierarchies that remain, as plain values."""
        remaining = [str(hierarchy) for hierarchy in self.hierarchies]
        return {"n": self.seen.n, "sizes": list(self.seen.sizes), "hierarchies": remaining}

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each model family.

        Returns
        -------
        pandas.DataFrame
            The best fit, its score and error, the goodness-of-fit p-value, and whether it passes.
        """
        columns = ["family", "best fit", "metric", "score", "stderr", "check p-value", "fits"]
        rows = [
            (f.name, str(f.fit.model or "none"), f.fit.metric, *f.fit.score, f.p_value, f.fits)
            for f in self.models
        ]
        return pd.DataFrame(rows, columns=columns)

    def _blocks(self) -> list[Block]:
        if not self.models:
            return ["Without links, or with all in one piece, no model can be told apart."]
        notes = [
            f"{len(self.hierarchies)} of the {len(self.searched)} hierarchies tried remain.",
            "Each check asks only whether the data lie among a model's own draws. It is not aimed "
            "at groups, so a model may pass it that the verdict rules out.",
        ]
        if not self.seen.singles_counted:
            notes.append(
                f"The models have exactly these {self.seen.n:,} vertices. If single ones were left "
                "out, add them first."
            )
        rows = []
        for meaning, (_, fit, p_value) in zip(FAMILIES.values(), self.models, strict=True):
            best = [str(fit.model), f"{fit.metric} = {fit.score}"] if fit.model else ["none", ""]
            rows.append([meaning, *best, f"{'yes' if p_value > LEVEL else 'no'} ({p_value:.3f})"])
        table = pd.DataFrame(rows, columns=["Family", "Best fit", "Score", "Passes its check?"])
        return [notes[0], table, *notes[1:]]


def compare(seen: Observation, seed: int, pool: Pool, force: bool) -> Comparison:
    """Test and fit every family."""
    if not as_observation(seen).informative:
        return Comparison(seen, (), grid(seen.n)[1:], grid(seen.n)[1:], seed)
    edges = seen.edges or 0
    per_edge = SECONDS_PER_EDGE + SECONDS_PER_PATH * 2 * edges / seen.n
    check_cost(SECONDS_PER_MEMBER * seen.n + per_edge * edges, force)
    search, families, tried = Search(Metric.of(seen), seed, effort=EFFORT), [], {}
    flat = PARG(grid(seen.n)[0], 0)  # With one level it is ER, which is a family of its own.
    with threadpool_limits(1):
        for family in FAMILIES:
            models = [model for model in family.candidates(seen.n) if model != flat]
            tried[family], best = _test_family(search, models, pool)
            fit = fit_density(seen, search, best, pool)
            families.append(Family(family.__name__, fit, max(tried[family].values())))
    p_values = {cast(PARG, model).hierarchy: p for model, p in tried[PARG].items()}
    remaining = sorted((h for h, p in p_values.items() if p > LEVEL), key=lambda h: -p_values[h])
    return Comparison(seen, tuple(families), tuple(remaining), tuple(p_values), seed)


def _test_family(
    search: Search, models: list[Model], pool: Pool
) -> tuple[dict[Model, float], Model]:
    """Return each model's p-value, and the best model. If none passes, try between them."""
    search.metric.summary.sampler(models[0], np.zeros(1)).compile()
    test, label = functools.partial(goodness_of_fit, search), f"Testing {type(models[0]).__name__}"
    p_values: dict[Model, float] = {}
    leaders: list[Candidate] = []
    for stage in range(REFINEMENTS + 1):
        tested = list(pool.map(test, models, label))
        p_values |= {candidate.model: p_value for candidate, p_value in tested}
        leaders += [candidate for candidate, _ in tested]
        passed = [candidate for candidate, p_value in tested if p_value > LEVEL]
        if passed or stage == REFINEMENTS:
            break
        leaders = search.ranked(leaders, RANKING + stage, LEADER_DRAWS, pool)[:LEADERS]
        around = (model for leader in leaders for model in leader.model._refinements())
        models = [model for model in dict.fromkeys(around) if model not in p_values]
    return p_values, search.successive_halving(passed or leaders, (), pool)
