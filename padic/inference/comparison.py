"""The second step: which model families, and which hierarchies, could have given the data?"""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from padic.engine.pool import Pool
from padic.hierarchy import Hierarchy
from padic.inference.fit import Fit, tuned
from padic.inference.hierarchy_test import check_cost
from padic.inference.metrics import Metric
from padic.inference.monte_carlo import LEVEL
from padic.inference.observation import Observation
from padic.inference.plausibility import check
from padic.inference.search import Entry, Search
from padic.inference.verdict import as_html, as_text
from padic.models.achlioptas import Achlioptas
from padic.models.base import Model
from padic.models.chains import Chains
from padic.models.er import ER
from padic.models.hyperbolic import Hyperbolic
from padic.models.overdispersed import Overdispersed
from padic.models.parg import PARG, grid

if TYPE_CHECKING:
    import pandas as pd

FAMILIES: dict[type[Model], str] = {
    ER: "equal mixing",
    PARG: "a hierarchy of equal blocks",
    Overdispersed: "unequal mixing",
    Hyperbolic: "geometry",
    Achlioptas: "links that avoid large clusters",
    Chains: "chains of transmission",
}
REFINEMENTS = 4  # Rounds of trying the shapes around the best ones, before a family is ruled out.


class Family(NamedTuple):
    """A family's best fit, and the p-value for "some member of it produced the data"."""

    name: str
    fit: Fit
    p_value: float

    @property
    def fits(self) -> bool:
        """Whether the family passes its check at the 5% level."""
        return self.p_value > LEVEL


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The answer of `Assessment.compare`.

    A family fails its check, and a hierarchy is ruled out, only if a 5% goodness-of-fit test
    rejects it at every density up to a mean degree of 128. The fits are rougher than `fit`'s.

    Attributes
    ----------
    models : tuple of Family
        Each family's `name`, best `fit`, and the `p_value` of its check.
    hierarchies : tuple of Hierarchy
        Those not ruled out, the most plausible first.
    searched : tuple of Hierarchy
        All that were tried.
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
        """Return a row per family: its best fit, that fit's score, and its check."""
        import pandas as pd

        columns = ["family", "best fit", "metric", "score", "stderr", "check p-value", "fits"]
        rows = [
            (f.name, str(f.fit.model or "none"), f.fit.metric, *f.fit.score, f.p_value, f.fits)
            for f in self.models
        ]
        return pd.DataFrame(rows, columns=columns)

    def _text(self) -> tuple[list[str], list[list[str]]]:
        if not self.models:
            return ["Without links, or with all in one piece, no model can be told apart."], []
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
        rows = [["Family", "Best fit", "Score", "Passes its check?"]]
        for meaning, (_, fit, p_value) in zip(FAMILIES.values(), self.models, strict=True):
            best = [str(fit.model), f"{fit.metric} = {fit.score}"] if fit.model else ["none", ""]
            rows.append([meaning, *best, f"{'yes' if p_value > LEVEL else 'no'} ({p_value:.3f})"])
        return notes, rows

    def __repr__(self) -> str:
        return as_text(*self._text())

    def _repr_html_(self) -> str:
        return as_html(*self._text())


def compare(seen: Observation, seed: int, pool: Pool, force: bool) -> Comparison:
    """Check and fit every family."""
    if not seen.informative:
        return Comparison(seen, (), grid(seen.n)[1:], grid(seen.n)[1:], seed)
    edges = seen.edges or 0
    check_cost(0.025 * seen.n + edges * (0.004 + 2 * edges / seen.n * 2e-5), force)
    search, families, tried = Search(Metric.of(seen), seed, effort=0.1), [], {}
    flat = PARG(grid(seen.n)[0], 0)  # With one level it is ER, which answers for itself.
    with threadpool_limits(1):
        for family in FAMILIES:
            shapes = [shape for shape in family.candidates(seen.n) if shape != flat]
            tried[family], best = _examine(search, shapes, pool)
            p_value = max(entry.merit for entry in tried[family])
            families.append(Family(family.__name__, tuned(seen, search, best, pool), p_value))
    checked: Any = tried[PARG]
    passed = sorted((e for e in checked if e.merit > LEVEL), key=lambda entry: -entry.merit)
    remaining, searched = (tuple(e.model.hierarchy for e in each) for each in (passed, checked))
    return Comparison(seen, tuple(families), remaining, searched, seed)


def _examine(search: Search, shapes: list[Model], pool: Pool) -> tuple[list[Entry], Model]:
    """Check each shape, and find the best. While none passes, the truth may lie between them."""
    search.metric.summary.sampler(shapes[0], np.zeros(1)).compile()
    checked, label = functools.partial(check, search), f"Checking {type(shapes[0]).__name__}"
    entries = leaders = list(pool.map(checked, shapes, label))
    for stage in range(REFINEMENTS):
        if any(entry.merit > LEVEL for entry in entries):
            break
        leaders = search.ranked(leaders, 100 + stage, 8, pool)[:3]
        known = {entry.model for entry in entries}
        around = dict.fromkeys(s for e in leaders for s in e.model.refinements() if s not in known)
        fresh = list(pool.map(checked, list(around), label))
        entries, leaders = entries + fresh, leaders + fresh
    passed = [entry for entry in entries if entry.merit > LEVEL]
    return entries, search.race(passed or leaders, (), pool)
