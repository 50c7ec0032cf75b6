"""A calibrated test of "this could be chance", for whichever kind of evidence there is."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np

from padic.checks import check_float, check_int, check_seed
from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.estimates import LEVEL, Estimate
from padic.groups.found import Groups, groups_of
from padic.inference.chance import EQUAL_MIXING, SIZE_NULLS, SizeNull
from padic.inference.evidence import ChanceTest, Evidence
from padic.inference.graph_test import (
    FEWEST_DRAWS,
    PILOT_DRAWS,
    RANDOM_WEIGHTS,
    REWIRINGS,
    SAME_EDGE_COUNT,
    Rewired,
    RewiringNull,
    bound_of,
    bounded_p_values,
    default_draws,
    rewiring_tests,
    simulated_p_values,
)
from padic.inference.noise_test import NOISE, noise_p_value
from padic.inference.nulls import Null
from padic.inference.observation import Observation, observe
from padic.inference.recording import Recording
from padic.inference.size_test import FULL, default_simulations, size_test
from padic.inference.summary import SHORT_LIST
from padic.models.base import Model
from padic.network import Network

NULLS: tuple[Null, ...] = (RANDOM_WEIGHTS, *REWIRINGS, NOISE, *SIZE_NULLS)
MAX_SECONDS = 3600
MAX_SIMULATIONS = 10**6
# Rough times on one core, as measured.
SECONDS_PER_EDGE = 4e-7  # In one rewiring.
SECONDS_PER_NOISE_EDGE, SECONDS_PER_NOISE_PAIR = 1e-5, 5e-9  # In one network of noise.
SECONDS_PER_MEMBER, SECONDS_PER_MEMBER_DRAWN = 1e-4, 5e-7  # For sizes: in all, and in a draw.


def check_cost(seconds: float, force: bool) -> None:
    """Refuse at once what would take over an hour."""
    if not force and seconds > MAX_SECONDS:
        raise ValueError(
            f"this would take roughly {math.ceil(seconds / 60):,} minutes of one core, and the "
            "limit is an hour. To run it, pass force=True, with workers= or executor= to spread "
            "the work"
        )


class HierarchyTest:
    """A test of whether chance could give data that look as much like groups as these.

    What the links mean decides what chance is; `padic.NULLS` has each kind, with its ranges.

    Contacts are ranked among random rewirings with the same degrees, by their short cycles and
    their second to fifth largest clusters. They stand out only if they also have more triangles.
    A graph with hubs is also ranked among rewirings that join them as often as Chung & Lu's (2002)
    model does. Where these ranks leave chance open, `find_groups` is tried: groups that save b bits
    put the p-value below 2^-b, and no bound under 0.001 is claimed. That search uses any weights,
    and is the whole test of a graph that has no other rewiring, such as a complete one.

    Correlations are ranked among those of pure noise, by the evidence for their groups.

    Sizes are held against equal mixing, unequal mixing, fully traced chains, and chains with cases
    missed or still growing. So are the clusters of infections, shared groups and distances, and of
    any forest with at most a few stray links. The p-value is the largest over these explanations,
    each at its most favourable parameters.

    Parameters
    ----------
    like : Observation, graph or list of sizes
        The test serves every observation with this n and this kind of evidence.
    null : model class or list of them, optional
        Test against `padic.ER`, `padic.Overdispersed` or `padic.Chains` alone. `padic.ER` asks the
        question of Hua & Hovestadt (2021); only for it do a graph's edges count.
    simulations : int, optional
        The draws behind a p-value: by default up to 20,000 for sizes and 1,999 for contacts, with
        fewer for large data and five times as many in a close call; and 99 for correlations.
    force : bool
        Run even if that is estimated to take over an hour.
    seed : int, optional
        The same seed gives the same result, on any workers. By default it is fresh.
    workers : int, optional
        The number of threads; by default one for each usable CPU.
    executor : concurrent.futures.Executor, optional
        Where to simulate instead, such as a Dask client's `get_executor()`.

    Attributes
    ----------
    n : int
        The number of vertices that it serves.
    evidence : {"largest sizes", "all sizes", "graph"}
        The kind of observation that it serves.
    simulations, seed : int
        As given, or as chosen by default.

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
        self._like = like = observe(like)
        self.n, self.evidence, self.seed = like.n, like.evidence, check_seed(seed)
        self._given, self._nulls = simulations, _nulls_of(null)
        if simulations is not None:
            self._given = check_int("simulations", simulations, FEWEST_DRAWS, MAX_SIMULATIONS)
        self._of_sizes = tuple(x for x in self._nulls if isinstance(x, SizeNull))
        self._rewirings = tuple(x for x in self._nulls if isinstance(x, RewiringNull))
        self.simulations = self._simulations(like)
        self._pool, self._force = Pool(workers, executor), force
        self._check_cost(like)

    def p_value(self, seen: Any) -> float:
        """Return the p-value of an observation.

        Parameters
        ----------
        seen : Observation, graph or list of sizes
            Data with this test's n and kind of evidence.

        Returns
        -------
        float
            The largest over the ordinary explanations, or 1 if the data can show nothing.
        """
        return self.run(seen).p_value

    def run(self, seen: Any) -> Evidence:
        """Test an observation against each ordinary explanation.

        Parameters
        ----------
        seen : Observation, graph or list of sizes
            Data with this test's n and kind of evidence.

        Returns
        -------
        Evidence
            The `tests`, each a `ChanceTest`; their largest `p_value`; and for a graph, `rewired`.
        """
        seen = observe(seen)
        if _describe(seen) != _describe(self._like) and not self._is_all_of_few(seen):
            raise ValueError(
                f"this test is for {_describe(self._like)}, and the observation has "
                f"{_describe(seen)}; build another with HierarchyTest(like=seen)"
            )
        if not (nulls := self._suited(seen)):
            return Evidence(seen)
        self._check_cost(seen)
        if isinstance(nulls[0], SizeNull) or seen.network is None:
            return self._test_sizes(seen)
        if isinstance(nulls[0], RewiringNull):
            return self._test_contacts(seen, seen.network)
        groups = groups_of(seen.network, self.seed, self._pool)
        if nulls[0] is RANDOM_WEIGHTS:
            return _evidence(seen, nulls[:1], [bound_of(groups)], None, groups)
        p_value = noise_p_value(seen, groups, self._given, self._pool)
        return _evidence(seen, nulls, [p_value], None, groups)

    def power(
        self,
        model: Model,
        realizations: int = 2000,
        *,
        level: float = LEVEL,
        seed: int | None = None,
    ) -> Estimate:
        """Return the share of a model's draws that the test rejects; for chance, its false alarms.

        The draws have their single cases counted, and a close call gets no further simulations.

        Parameters
        ----------
        model : Model
            The truth, with this test's n.
        realizations : int
            The number of draws.
        level : float
            The significance level.
        seed : int, optional
            By default the test's own.

        Returns
        -------
        Estimate
            The share, with the error of these draws for this test as built.
        """
        if not isinstance(model, Model) or model.n != self.n:
            raise ValueError(f"need a model with this test's n = {self.n:,}, got {model!r}")
        realizations = check_int("realizations", realizations, 2)
        level = check_float("level", level, 0, 1)
        key = derive(self.seed if seed is None else check_seed(seed), 3)
        recording = Recording(Recording.of(self._like).summary)
        rows = recording.sampler(model).samples(key, realizations, self._pool)[0]
        found = np.full(realizations, np.nan)
        if self.evidence == "graph":
            nulls, draws = self._rewirings, self._given
            found = simulated_p_values(model, nulls, draws, key, realizations, self._pool)
        found[np.isnan(found) & np.isin(recording.summary.largest(rows)[:, 0], (1, self.n))] = 1
        if (rest := np.isnan(found)).any():
            test = size_test(recording, self._of_sizes, self._given, self.seed)
            found[rest] = test.p_values(rows[rest], self._pool, FULL).max(1)
        return Estimate.share(int(np.sum(found <= level)), realizations)

    def _suited(self, seen: Observation) -> list[Null]:
        """Where the links can be tested, they decide, and the sizes do not."""
        if seen.fragments:  # Their sizes show how the cases were sampled, and nothing else.
            return []
        suited = [null for null in self._nulls if null.suits(seen)]
        return [null for null in suited if not isinstance(null, SizeNull)] or suited

    def _test_contacts(self, seen: Observation, network: Network) -> Evidence:
        draws, key = self._simulations(seen), derive(self.seed, 1)
        tests = rewiring_tests(seen, self._rewirings, draws, key, self._pool)
        p_values, groups = bounded_p_values(network, tests, self.seed, self._pool)
        nearest = max(tests, key=lambda test: test.p_value, default=None)
        return _evidence(seen, [test.null for test in tests], p_values, nearest, groups)

    def _test_sizes(self, seen: Observation) -> Evidence:
        if self._like.smallest > max(2, seen.smallest):  # It comes from the same register.
            seen = replace(seen, smallest=self._like.smallest)
        if not self._is_for_few:
            seen = seen.completed()
        recording = Recording.of(self._like if self._is_for_few else seen)
        test = size_test(recording, self._of_sizes, self._given, self.seed)
        [p_values] = test.p_values(recording.summary.row(seen)[None], self._pool).tolist()
        return _evidence(seen, self._of_sizes, p_values)

    @property
    def _is_for_few(self) -> bool:
        return self.evidence == "largest sizes" and len(self._like.sizes) <= SHORT_LIST

    def _is_all_of_few(self, seen: Observation) -> bool:
        """Fewer than k components are their own k largest."""
        is_whole = seen.evidence == "all sizes" and seen.n == self.n
        return self._is_for_few and is_whole and len(seen.sizes) <= len(self._like.sizes)

    def _simulations(self, seen: Observation) -> int:
        if self._given:
            return self._given
        if NOISE in self._suited(seen):
            return PILOT_DRAWS
        return default_draws(seen.edges) if seen.edges else default_simulations(seen.n)

    def _check_cost(self, seen: Observation) -> None:
        nulls, edges, seconds = self._suited(seen), seen.edges or 0, 0.0
        if NOISE in nulls:
            each = SECONDS_PER_NOISE_EDGE * edges + SECONDS_PER_NOISE_PAIR * math.comb(seen.n, 2)
            seconds = each * self._simulations(seen)
        elif any(isinstance(null, RewiringNull) for null in nulls):
            seconds = SECONDS_PER_EDGE * edges * self._simulations(seen)
        elif nulls:
            seconds = seen.n * (SECONDS_PER_MEMBER + SECONDS_PER_MEMBER_DRAWN * (self._given or 0))
        check_cost(seconds, self._force)

    def __repr__(self) -> str:
        against = ", ".join(null.name for null in self._suited(self._like) or self._of_sizes)
        return f"HierarchyTest for {_describe(self._like)}, against {against}"


def _nulls_of(models: Any) -> tuple[Null, ...]:
    """Return the nulls that these model classes stand for, or all for None."""
    if models is None:
        return NULLS
    given = models if isinstance(models, list | tuple) else [models]
    known = [null.model for null in SIZE_NULLS if null.model]
    if not given or not all(model in known for model in given):
        raise ValueError(
            f"null must be padic.ER, padic.Overdispersed, padic.Chains, a list of them, or None "
            f"for every ordinary explanation; got {models!r}"
        )
    nulls = tuple(null for null in SIZE_NULLS if null.model in given)
    return (SAME_EDGE_COUNT, EQUAL_MIXING) if nulls == (EQUAL_MIXING,) else nulls


def _evidence(
    seen: Observation,
    nulls: Sequence[Null],
    p_values: Sequence[float],
    rewired: Rewired | None = None,
    groups: Groups | None = None,
) -> Evidence:
    tests = tuple(ChanceTest(null.name, p) for null, p in zip(nulls, p_values, strict=True))
    return Evidence(seen, tests, tuple(nulls), rewired, groups)


def _describe(seen: Observation) -> str:
    if seen.evidence == "largest sizes":
        count = len(seen.sizes) if len(seen.sizes) <= SHORT_LIST else f"{SHORT_LIST + 1} or more"
        kind = f"the {count} largest sizes"
    else:
        kind = "a graph" if seen.evidence == "graph" else "all sizes"
    return f"{kind} with n = {seen.n:,}"
