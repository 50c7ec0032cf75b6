"""A calibrated test of "this could be chance", for whichever kind of evidence there is."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np

from padic.checks import check_float, check_int, check_seed
from padic.engine.pool import Pool, chunks
from padic.engine.random import derive
from padic.engine.rewiring import Keep, allows_swap, has_hubs
from padic.inference.chance import EQUAL_MIXING, Recording, families
from padic.inference.graph_test import Rewired, rewiring_test
from padic.inference.monte_carlo import LEVEL, Estimate
from padic.inference.observation import Observation, observed
from padic.inference.size_test import FULL, SizeTest, recording_of, size_test
from padic.inference.summary import SHORT_LIST
from padic.models.base import Model

REWIRING, HUB_REWIRING = "rewiring", "rewiring that favours hubs"
MAX_SECONDS = 3600


class ChanceTest(NamedTuple):
    """One ordinary explanation by name, and the p-value for "it produced the data"."""

    name: str
    p_value: float

    @property
    def ruled_out(self) -> bool:
        """Whether the explanation fails at the 5% level."""
        return self.p_value <= LEVEL


class Evidence(NamedTuple):
    """The tests of one observation, none if it can show nothing; and a graph's rewirings."""

    tests: tuple[ChanceTest, ...] = ()
    rewired: Rewired | None = None

    @property
    def p_value(self) -> float:
        """The largest p-value: chance is ruled out only if each kind of it is."""
        return max((test.p_value for test in self.tests), default=1.0)


def check_cost(seconds: float, force: bool) -> None:
    """Refuse at once what would take over an hour."""
    if not force and seconds > MAX_SECONDS:
        raise ValueError(
            f"this would take roughly {math.ceil(seconds / 60):,} minutes of one core, and the "
            "limit is an hour. To run it, pass force=True, with workers= or executor= to spread "
            "the work"
        )


class HierarchyTest:
    """Could chance have given data that look as much like groups as these?

    A graph with cycles is ranked among random rewirings with the same degrees, by its short
    cycles and its second to fifth largest clusters. If it has hubs, it is also ranked among
    rewirings that join them as often as Chung & Lu's (2002) model does. Sizes, and forests with
    at most a few stray links, are held against equal mixing, unequal mixing, fully traced chains,
    and chains with cases missed or still growing. The p-value is the largest over these, each at
    its most favourable parameters.

    Parameters
    ----------
    like : Observation, graph or list of sizes
        The test serves every observation with this n and this kind of evidence.
    null : model class or list of them, optional
        Test against `padic.ER`, `padic.Overdispersed` or `padic.Chains` alone. `padic.ER` asks the
        question of Hua & Hovestadt (2021); only for it do a graph's edges count.
    simulations : int, optional
        The draws behind a p-value: by default up to 20,000 for sizes and 1,999 for a graph, and
        fewer for large data. A close call gets five times as many.
    force : bool
        Run even if that is estimated to take over an hour.
    seed, workers, executor
        The result depends on the seed, and never on where it is computed.

    Examples
    --------
    >>> tianjin = Observation(136, [44, 17, 11])
    >>> HierarchyTest(like=tianjin, null=padic.ER, seed=1).p_value(tianjin) > 0.05
    True
    """

    def __init__(
        self,
        like: Any,
        *,
        null: type[Model] | Sequence[type[Model]] | None = None,
        simulations: int | None = None,
        force: bool = False,
        seed: int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        self._like = like = observed(like)
        self.n, self.evidence, self.seed = like.n, like.evidence, check_seed(seed)
        self._given = (
            None if simulations is None else check_int("simulations", simulations, 19, 10**6)
        )
        self.simulations = self._simulations(like)
        self._null, self._families = null, families(null)
        self._pool, self._force = Pool(workers, executor), force
        self._check_cost(like)

    def p_value(self, seen: Any) -> float:
        """Return the p-value of an observation, a graph or a list of sizes."""
        return self.run(seen).p_value

    def run(self, seen: Any) -> Evidence:
        """Return the test against each ordinary explanation."""
        seen = observed(seen)
        few = self.evidence == "largest sizes" and len(self._like.sizes) <= SHORT_LIST
        # Fewer than k components are their own k largest.
        fewer = few and seen.evidence == "all sizes" and len(seen.sizes) <= len(self._like.sizes)
        if _describe(seen) != _describe(self._like) and not (fewer and seen.n == self.n):
            raise ValueError(
                f"this test is for {_describe(self._like)}, and the observation has "
                f"{_describe(seen)}; build another with HierarchyTest(like=seen)"
            )
        self._check_cost(seen)
        if self._rewires(seen):
            return self._rewire(seen, self._simulations(seen), derive(self.seed, 1), self._pool)
        seen = seen if few else seen.completed()
        if seen.sizes[0] in (1, seen.n):
            return Evidence()
        test = self.size_test(recording_of(self._like if few else seen))
        [found] = test.p_values(test.recording.summary.row(seen)[None], self._pool).tolist()
        return Evidence(tuple(map(ChanceTest, [family.name for family in self._families], found)))

    def power(
        self,
        model: Model,
        realizations: int = 2000,
        *,
        level: float = 0.05,
        seed: int | None = None,
    ) -> Estimate:
        """Return the share of a model's draws that the test rejects; for chance, its false alarms.

        The draws have their single cases counted, and a close call gets no further simulations.
        The error is that of these draws, for this test as built. `seed` defaults to the test's.
        """
        if not isinstance(model, Model) or model.n != self.n:
            raise ValueError(f"need a model with this test's n = {self.n:,}, got {model!r}")
        realizations, level = (
            check_int("realizations", realizations, 2),
            check_float("level", level, 0, 1),
        )
        key = derive(self.seed if seed is None else check_seed(seed), 3)
        recording = Recording(recording_of(self._like).summary, singles_counted=True)
        rows = recording.sampler(model).samples(key, realizations, self._pool)[0]
        found = np.full(realizations, np.nan)
        if self.evidence == "graph":
            task = functools.partial(rewired_p_values, self._null, self._given, model, key)
            parts = chunks(realizations, 1e-4 * self.n, 8)
            task(range(1))  # Compile on this thread.
            found = np.concatenate(list(self._pool.map(task, parts, "Rewiring")))
        found[np.isnan(found) & np.isin(recording.summary.largest(rows)[:, 0], (1, self.n))] = 1
        if (rest := np.isnan(found)).any():
            found[rest] = self.size_test(recording).p_values(rows[rest], self._pool, FULL).max(1)
        return Estimate.share(int(np.sum(found <= level)), realizations)

    def size_test(self, recording: Recording) -> SizeTest:
        """Return the test for sizes that were recorded in this way."""
        return size_test(
            recording, self._families, self._given or _for_sizes(recording.work), self.seed
        )

    def _rewires(self, seen: Observation) -> bool:
        """Rewiring closes cycles and breaks trees apart, so it is no null for transmission."""
        if self._null is None:
            return seen.has_loops
        return self._families == (EQUAL_MIXING,) and bool(seen.edges)

    def _rewire(self, seen: Observation, draws: int, key: int, pool: Pool | None) -> Evidence:
        nulls = {EQUAL_MIXING.name: Keep.EDGE_COUNT} if seen.informative else {}
        if self._null is None:
            nulls = {REWIRING: Keep.DEGREES} if allows_swap(seen.ends) else {}
            if nulls and has_hubs(seen.ends):
                nulls[HUB_REWIRING] = Keep.DEGREES_AND_HUBS
        found = [rewiring_test(seen.ends, keep, draws, key, pool) for keep in nulls.values()]
        tests = (ChanceTest(name, each.p_value) for name, each in zip(nulls, found, strict=True))
        return Evidence(tuple(tests), max(found, key=lambda each: each.p_value, default=None))

    def _simulations(self, seen: Observation) -> int:
        if self._given or not seen.edges:
            return self._given or _for_sizes(seen.n)
        return 1999 if seen.edges < 2000 else 100 * math.ceil(min(10, 2e5 / seen.edges)) - 1

    def _check_cost(self, seen: Observation) -> None:
        if self._rewires(seen):
            check_cost(4e-7 * len(seen.ends) / 2 * self._simulations(seen), self._force)
        elif seen.sizes[0] not in (1, seen.n):
            check_cost(seen.n * (1e-4 + 5e-7 * (self._given or 0)), self._force)

    def __repr__(self) -> str:
        against = ", ".join(family.name for family in self._families)
        against = REWIRING if self._null is None and self._like.has_loops else against
        return f"HierarchyTest for {_describe(self._like)}, against {against}"


def _for_sizes(n: int) -> int:
    return int(np.clip(6e6 / n, 199, 20_000))


def _describe(seen: Observation) -> str:
    kind = {"graph": "a graph", "all sizes": "all sizes"}.get(seen.evidence)
    count = len(seen.sizes) if len(seen.sizes) <= SHORT_LIST else f"{SHORT_LIST + 1} or more"
    return f"{kind or f'the {count} largest sizes'} with n = {seen.n:,}"


def rewired_p_values(
    null: Any, simulations: int | None, model: Model, key: int, rows: range
) -> list[float]:
    """Return the p-value of each of these draws, or NaN where its sizes must decide."""
    found = []
    for row in rows:
        seen = Observation.from_graph(model.adjacency(key, row))
        test = HierarchyTest(seen, null=null, simulations=simulations, force=True, seed=0)
        draws = simulations or min(199, test.simulations)
        rewires = test._rewires(seen)
        found.append(
            test._rewire(seen, draws, derive(key, row), None).p_value if rewires else np.nan
        )
    return found
