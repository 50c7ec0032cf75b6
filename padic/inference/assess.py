"""The one call for a user's data: could it be chance?"""

from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from padic.engine.pool import Pool
from padic.estimates import LEVEL
from padic.groups.found import groups_of
from padic.hierarchy import Hierarchy
from padic.inference import verdict
from padic.inference.chain_fit import ChainFit
from padic.inference.chains import fit_chains, may_be_an_outbreak, names_infectors
from padic.inference.chance import SizeNull
from padic.inference.comparison import Comparison, Family, compare
from padic.inference.evidence import Evidence
from padic.inference.hierarchy_test import HierarchyTest
from padic.inference.observation import observe
from padic.inference.power import Power, power_at
from padic.shown import Result


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Assessment(Result, Evidence):
    """The answer of `assess`. Printed, or shown in a notebook, it is the verdict.

    Its `outcome` is "chance", "structure", "groups" or "untestable", by its `p_value`.

    Attributes
    ----------
    seen : Observation
        What was tested.
    tests : tuple of ChanceTest
        Each ordinary explanation, with `name`, `p_value` and `ruled_out`.
    nulls : tuple of Null
        Those explanations, with their wording and the ranges of their parameters.
    rewired : Rewired or None
        For contacts, their `cycles`, their `triangles` and the vertices `outside` the largest
        cluster, beside those of their rewirings.
    groups : Groups or None
        What `find_groups` finds in a graph that is more than chance, if it finds any.
    seed : int
        The seed that repeats this result.

    Notes
    -----
    `power`, `chains`, `models` and `hierarchies` are computed on first use, on this machine.
    """

    seed: int
    _workers: int | None = None
    _force: bool = False
    _compared: list[Comparison] = field(default_factory=list, init=False)  # Once it is made.

    @cached_property
    def power(self) -> tuple[Power, ...]:
        """How often such data would show equal groups: one entry, or none if none can be made."""
        if not (self.rewired or self.by_sizes):
            return ()
        return power_at(self.seen, self.seed, Pool(self._workers))

    @cached_property
    def chains(self) -> ChainFit | None:
        """R and k, if all sizes are known and the data may be an outbreak; see `fit_chains`."""
        seen = self.seen
        if seen.evidence == "largest sizes" or seen.fragments or not may_be_an_outbreak(seen):
            return None
        return fit_chains(seen)

    @property
    def finding(self) -> str:
        """The verdict's first sentence."""
        return verdict.finding(self)

    @property
    def verdict(self) -> str:
        """The finding, what it rests on, and what it does not show, in paragraphs."""
        return "\n\n".join(self._blocks())

    def compare(
        self, *, force: bool = False, workers: int | None = None, executor: Executor | None = None
    ) -> Comparison:
        """Fit and test six model families, as Hua & Hovestadt (2021) compare four.

        The verdict does not rest on this second step. It takes seconds for 136 vertices and minutes
        for 10,000, and its result is kept.

        Parameters
        ----------
        force : bool
            Run even if that is estimated to take over an hour.
        workers : int, optional
            The number of threads; by default as in `assess`.
        executor : concurrent.futures.Executor, optional
            Where to simulate instead, such as a Dask client's `get_executor()`.

        Returns
        -------
        Comparison
            Each family's best fit and p-value, and the hierarchies that remain.
        """
        pool = Pool(self._workers if workers is None else workers, executor)
        if not self._compared:
            self._compared.append(compare(self.seen, self.seed, pool, force or self._force))
        return self._compared[0]

    @property
    def models(self) -> tuple[Family, ...]:
        """Each family's best fit and goodness-of-fit p-value, from `compare`."""
        return self.compare().models

    @property
    def hierarchies(self) -> tuple[Hierarchy, ...]:
        """The hierarchies that `compare` does not rule out, the most plausible first."""
        return self.compare().hierarchies

    @property
    def searched(self) -> tuple[Hierarchy, ...]:
        """The hierarchies that `compare` tried."""
        return self.compare().searched

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each ordinary explanation. The model families are in `compare`.

        Returns
        -------
        pandas.DataFrame
            The `explanation`, `its p-value` and whether it is `ruled out`. Each row also has the
            `outcome`, its `p_value` and whether that is only a bound, the `finding`, the `verdict`,
            any `R` and `k` with their intervals, and the file's name and options.
        """
        tests = [(*test, test.ruled_out) for test in self.tests] or [("none", 1.0, False)]
        frame = pd.DataFrame(tests, columns=["explanation", "its p-value", "ruled out"])
        fields = "outcome", "p_value", "p_value_is_bound", "finding", "verdict"
        options = {k: str(x) if isinstance(x, list) else x for k, x in self.seen.reading.items()}
        figures = {name: getattr(self, name) for name in fields}
        if isinstance(fit := self.stated_chains, ChainFit):
            for name, interval in fit.to_frame().iterrows():
                own = str(name).replace(" ", "_")
                figures |= dict(zip([own, f"{own}_low", f"{own}_high"], interval, strict=True))
        return frame.assign(**figures, **options)

    @property
    def parameters(self) -> dict[str, Any]:
        """What was seen and what was found, as plain values."""
        return {
            "n": self.seen.n,
            "sizes": list(self.seen.sizes),
            "evidence": self.seen.evidence,
            "level": LEVEL,
            "outcome": self.outcome,
            "p_value": self.p_value,
            "verdict": self.verdict,
        }

    @property
    def stated_chains(self) -> ChainFit | str | None:
        """The `chains` of a line list, or of sizes that chains could give; or why it failed."""
        is_possible = any(isinstance(x, SizeNull) and x.is_outbreak for x in self.remaining)
        try:
            return self.chains if is_possible or names_infectors(self.seen) else None
        except ValueError as error:  # A date is unclear, and the verdict does not rest on it.
            return str(error)

    def _blocks(self) -> list[str]:
        return verdict.paragraphs(self, self.stated_chains)


def assess(
    seen: Any,
    *,
    weight: str | None = "weight",
    smallest: int | None = None,
    force: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Assessment:
    """Ask whether a network's clusters could be chance, and answer in plain words.

    Chance means every ordinary explanation that suits the data; `HierarchyTest` lists them.

    Parameters
    ----------
    seen : Observation, graph or list of sizes
        A plain list holds every cluster. If it has no single case, or a graph has no isolated
        vertex, the test does without their number. A graph's links are contacts, unless
        `graph.graph["edge_kind"]` is "infections", "groups", "correlations" or "distances".
    weight : str or None
        The edge attribute that says how strong a contact is, or None to ignore any. Weights are
        evidence for groups, as in `find_groups`.
    smallest : int, optional
        The smallest cluster that would have been listed, as 5 for a register of outbreaks with five
        cases or more. By default that is 1 if a single case is listed, and otherwise 2.
    force : bool
        Run even if that is estimated to take over an hour.
    seed : int, optional
        The same seed gives the same result, on any workers. By default it is fresh.
    workers : int, optional
        The number of threads; by default one for each usable CPU.
    executor : concurrent.futures.Executor, optional
        Where to simulate instead, such as a Dask client's `get_executor()`.

    Returns
    -------
    Assessment
        The `outcome`, its `p_value`, the `verdict`, and a graph's `groups`.

    Examples
    --------
    >>> assess(padic.Observation(136, [44, 17, 11]), seed=1).finding
    'These clusters could be chance: ordinary chains of transmission give such sizes.'
    """
    seen = observe(seen, weight).completed()
    if smallest is not None:
        seen = replace(seen, smallest=smallest)
    test = HierarchyTest(seen, force=force, seed=seed, workers=workers, executor=executor)
    found = test.run(seen)
    groups = found.groups if found.p_value <= LEVEL else None
    if groups is None and seen.network and found.rewired and found.p_value <= LEVEL:
        groups = groups_of(seen.network, test.seed, Pool(workers, executor))
    return Assessment(
        seen,
        found.tests,
        found.nulls,
        found.rewired,
        groups or None,
        seed=test.seed,
        _workers=workers,
        _force=force,
    )
