"""The one call for a user's data: is it chance, a hierarchy, or something else?"""

from __future__ import annotations

import functools
import html
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

import padic
from padic.arithmetic import prime_from
from padic.engine.pool import Pool
from padic.engine.random import settled
from padic.hierarchy import Hierarchy
from padic.inference.fit import Fit, tuned
from padic.inference.hierarchy_test import HierarchyTest, check_cost
from padic.inference.metrics import Estimate, Metric
from padic.inference.observation import Observation, observed
from padic.inference.plausibility import LEVEL, check
from padic.inference.search import Entry, Search
from padic.models.achlioptas import Achlioptas
from padic.models.base import Model
from padic.models.er import ER
from padic.models.hyperbolic import Hyperbolic
from padic.models.overdispersed import Overdispersed
from padic.models.parg import PARG, grid

if TYPE_CHECKING:
    import pandas as pd

FAMILIES: tuple[type[Model], ...] = (ER, PARG, Overdispersed, Hyperbolic, Achlioptas)
RIVALS = {
    "Overdispersed": "superspreading (an overdispersed graph)",
    "Hyperbolic": "geometry (a hyperbolic graph)",
    "Achlioptas": "an Achlioptas process",
}
FURTHER_DATA = {
    "largest sizes": "The sizes of all clusters, single cases included, would help, and who is "
    "linked to whom would help most.",
    "all sizes": "A record of all contacts would help: triangles, 4-cycles and degrees tell these "
    "models apart.",
    "graph": "Known groups, such as households, would help: test them with fit_groups.",
}


class Family(NamedTuple):
    """A family's best fit, and the p-value for "some member of it produced the data"."""

    name: str
    fit: Fit
    p_value: float

    @property
    def fits(self) -> bool:
        """Whether the family passes its check at the 5% level."""
        return self.p_value > LEVEL


class Power(NamedTuple):
    """How often the test would notice a reference hierarchy."""

    model: PARG
    power: Estimate


@dataclass(frozen=True, repr=False, eq=False)
class Assessment:
    """The answer of `assess`. In a notebook it shows as a table and a figure."""

    seen: Observation
    p_value: float  # For "ER is enough".
    power: tuple[Power, ...]
    models: tuple[Family, ...]
    hierarchies: tuple[Hierarchy, ...]  # Those not ruled out, the most plausible first.
    searched: tuple[Hierarchy, ...]
    seed: int

    @property
    def finding(self) -> str:
        """The verdict's first sentence, one of five."""
        passed = [family.name for family in self.models if family.fits]
        if not self.seen.informative or (self.p_value > LEVEL and "ER" in passed):
            return "ER is enough or the data cannot tell"
        names = [RIVALS[name] for name in passed if name in RIVALS]
        rivals = " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        if "PARG" in passed:
            return f"A hierarchy fits, and so does {rivals}" if rivals else "Only a hierarchy fits"
        return f"No hierarchy fits, but {rivals} does" if rivals else "None of these fits"

    @property
    def verdict(self) -> str:
        """The finding, what it rests on, and what further data would help."""
        if not self.seen.informative:
            reason = (
                "Without edges, or with all in one piece, ER suits these data exactly, so no other"
            )
            reason += " model was examined."
        elif self.finding.startswith("ER"):
            reason = f"The test does not reject ER (p = {self.p_value:.2g})."
        elif self.p_value > LEVEL:
            reason = (
                f"The evidence is weak: the test sees no hierarchy (p = {self.p_value:.2g}). ER "
                "only fails its own check, as it does by chance up to one time in twenty."
            )
        else:
            reason = f"The test rejects ER (p = {self.p_value:.2g})."
        if self.finding.startswith("Only"):
            reason += " That is among the five families tried; it does not prove a hierarchy."
        advice = FURTHER_DATA[self.seen.evidence]
        return " ".join(filter(None, [f"{self.finding}.", reason, self.seen.note, advice]))

    @property
    def parameters(self) -> dict[str, Any]:
        """What was seen and what was found, as plain values."""
        return {
            "n": self.seen.n,
            "sizes": list(self.seen.sizes),
            "evidence": self.seen.evidence,
            "level": LEVEL,
            "p_value": self.p_value,
            "verdict": self.verdict,
            "power": {repr(model): power._asdict() for model, power in self.power},
            "hierarchies": [str(hierarchy) for hierarchy in self.hierarchies],
        }

    def to_frame(self) -> pd.DataFrame:
        """Return a row per family: its best fit, that fit's score, and its check."""
        import pandas as pd

        columns = ["family", "best fit", "metric", "score", "stderr", "check p-value", "fits"]
        rows = [
            (f.name, str(f.fit.model or "none"), f.fit.metric, *f.fit.score, f.p_value, f.fits)
            for f in self.models
        ]
        return pd.DataFrame(rows, columns=columns)

    def _table(self) -> list[list[str]]:
        rows = [
            [
                f.name,
                str(f.fit.model or "no draw came near"),
                f"{f.fit.metric} = {f.fit.score}" if f.fit.model else "",
                f"{'yes' if f.fits else 'no'} (p = {f.p_value:.3f})",
            ]
            for f in self.models
        ]
        return [["Family", "Best fit", "Score", "Could it give the data?"], *rows] if rows else []

    def _notes(self) -> list[str]:
        left = f"{len(self.hierarchies)} of the grid's {len(self.searched)} hierarchies remain."
        powers = [f"Power against {model}: {power}." for model, power in self.power]
        return [left, *powers] if self.models else []

    def __repr__(self) -> str:
        return "\n".join([self.verdict, *map(" | ".join, self._table()), *self._notes()])

    def _repr_html_(self) -> str:
        def tag(name: str, texts: Iterable[str]) -> str:
            opening = f'<{name} style="text-align:left">'
            return "".join(f"{opening}{html.escape(text)}</{name}>" for text in texts)

        rows = (f"<tr>{tag('td' if i else 'th', row)}</tr>" for i, row in enumerate(self._table()))
        notes = tag("div", self._notes())
        return f"{tag('p', [self.verdict])}<table>{''.join(rows)}</table>{notes}"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/html": self._repr_html_(), "text/plain": repr(self)}, raw=True)
        if self.models:  # A notebook asks for this, so it is the one call upwards, to the plots.
            padic.plots.show_assessment(self)


def references(n: int) -> list[PARG]:
    """Return the hierarchies that power is quoted for: Tianjin's two, carried over to n vertices.

    The prime grows with n, which keeps the number of edges between blocks about the same.

    >>> references(136)
    [PARG('8.17_59', p=0.0109559), PARG('7.20_179', p=0.0139706, n=136)]
    """
    found = []
    for blocks, prime, np_ in ((8, 59, 1.49), (7, 179, 1.90)):
        size = -(-n // blocks)
        shape = PARG(f"{blocks}.{size}_{prime_from(max(prime * n // 136, blocks))}", 0, n)
        if size >= 3 and np_ / n <= shape.max_density:
            found.append(shape.at(np_ / n))
    return found


def assess(
    seen: Observation | Iterable[int],
    *,
    force: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Assessment:
    """Test for a hierarchy, fit and check five model families, and give a verdict in words.

    `seen` is an observation, a graph, or a list of all cluster sizes. A family fails its check,
    and a hierarchy is ruled out, only if a 5% test rejects it at every density up to a mean
    degree of 128. The fits are quicker and rougher than `fit`'s. The time grows about linearly
    with n; past n = 20,000, or an estimated hour, it runs only with `force=True`.

    >>> assess(Observation(136, [44, 17, 11]), seed=1).finding
    'ER is enough or the data cannot tell'
    """
    seen, seed, pool = observed(seen), settled(seed), Pool(workers, executor)
    if not seen.informative:
        searched = grid(seen.n)[1:]
        return Assessment(seen, 1.0, (), (), searched, searched, seed)
    check_cost(seen, force)
    test = HierarchyTest(seen, force=force, seed=seed, workers=workers, executor=executor)
    power = tuple(Power(model, test.power(model, 1000)) for model in references(seen.n))
    search = Search(Metric.of(seen), seed, effort=0.1)
    families, kept = [], {}
    with threadpool_limits(1):
        for family in FAMILIES:
            kept[family], result = _examine(seen, search, family, pool)
            families.append(result)
    hierarchies = tuple(entry.model.hierarchy for entry in kept[PARG])  # type: ignore[attr-defined]
    return Assessment(
        seen, test.p_value(seen), power, tuple(families), hierarchies, grid(seen.n)[1:], seed
    )


def _examine(
    seen: Observation, search: Search, family: type[Model], pool: Pool
) -> tuple[list[Entry], Family]:
    """Check each shape of a family, and fit the best of those that pass, or else of all."""
    shapes = family.candidates(seen.n)
    if family is PARG:
        shapes = shapes[1:]  # One level is ER, which answers for itself.
    search.metric.summary.sampler(shapes[0], np.zeros(1)).compile()
    checked = functools.partial(check, search)
    entries = list(pool.map(checked, shapes, f"Checking {family.__name__}"))
    passed = sorted((e for e in entries if e.merit > LEVEL), key=lambda entry: -entry.merit)
    best = search.race(passed or entries, (), pool)
    if not passed and best not in shapes:  # The truth may lie between the grid's shapes.
        entries += pool.map(checked, [best], "Checking")
    p_value = max(entry.merit for entry in entries)
    return passed, Family(family.__name__, tuned(seen, search, best, pool), p_value)
