"""The reproduction number R and the dispersion k of an outbreak, by maximum likelihood."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize_scalar
from scipy.special import bdtrc, betainc, gammaln, xlog1py

from padic.checks import check_int, check_positive
from padic.estimates import DROP, Interval
from padic.inference.observation import Observation, as_observation, check_sizes
from padic.models.branching import RESOLUTION, log_chain_size, log_offspring, recorded_sizes
from padic.shown import Result

# The search's bounds, which stand for 0 and for infinity.
LOG_R = math.log(1e-8), math.log(1e3)
LOG_K = math.log(1e-8), math.log(1e5)
MAX_TERMS = 10**6  # Of the likelihood, which sums over the true sizes behind those recorded.
PRECISION = 1e-4  # Of the search, in logs. An estimate below it is 0.
LEAST_CHANCE = 1e-300  # Keeps a logarithm finite.
# A law's sum is exact to about these, by the transform and term by term.
TRANSFORM_ERROR, SUM_ERROR = 1e-9, 1e-13
# True sizes are summed to 10 standard deviations each way, with more for a skewed law.
DEVIATIONS, SKEW_ROOM = 10, 25
# A case that infects 40 times the scale of the law is rarer than a float can tell.
TAIL_SCALES, TAIL_POINTS = 40, 4000
LogLikelihood = Callable[[float, float], float]


@dataclass(frozen=True, repr=False)
class ChainFit(Result):
    """The answer of `fit_chains`.

    Attributes
    ----------
    R, k : Interval
        The mean number of others that a case infects, and its dispersion. Each has `value`,
        `low` and `high`. A k of infinity means Poisson offspring, with no superspreading.
    chains, cases : int
        How many were recorded.
    method : {"sizes", "offspring"}
        Whether the fit used the chains' sizes, or how many each case infected.
    smallest : int
        The smallest chain that would have been recorded.
    observed : float
        The chance that a case was found.
    growing : bool
        Whether the fit allows for chains that may still grow.
    seed : None
        Nothing is drawn.
    """

    R: Interval
    k: Interval
    chains: int
    cases: int
    method: str
    smallest: int
    observed: float
    growing: bool
    _counts: dict[int | None, Counter[int]] = field(compare=False)  # By the chains' generations.
    seed: ClassVar[None] = None

    def share_causing(self, transmission: float = 0.8) -> float:
        """Return the least share of cases that causes this share of all transmission.

        Parameters
        ----------
        transmission : float
            A share of all infections, above 0 and at most 1.

        Returns
        -------
        float
            The share under the fitted offspring law, or NaN where R or k is fitted as 0.

        Examples
        --------
        >>> round(fit_chains([1] * 42 + [2] * 7 + [3, 3, 5, 5, 10, 22]).share_causing(0.8), 2)
        0.14
        """
        share = check_positive("transmission", transmission, 1)
        R, k = self.R.value, min(self.k.value, math.exp(LOG_K[1]))
        if not (0 < R < math.inf and k > 0):
            return math.nan
        counts = np.unique(np.geomspace(1, TAIL_SCALES * (1 + R + R / k), TAIL_POINTS).astype(int))
        cases = betainc(counts, k, R / (R + k))  # The share who infect at least so many.
        caused = np.r_[1, betainc(counts[1:] - 1, k + 1, R / (R + k))]  # And what they cause.
        return float(np.interp(share, caused[::-1], cases[::-1]))

    @property
    def parameters(self) -> dict[str, Any]:
        """What was asked, as plain values."""
        fitted = "R", "k", "_counts"
        return {name: value for name, value in vars(self).items() if name not in fitted}

    def to_frame(self) -> pd.DataFrame:
        """Return the estimates as a table.

        Returns
        -------
        pandas.DataFrame
            A row for R and one for k, with the columns `value`, `low` and `high`.
        """
        return pd.DataFrame([self.R, self.k], pd.Index(["R", "k"], name="parameter"))

    def tail(self) -> pd.DataFrame:
        """Return the data beside the fitted law.

        Returns
        -------
        pandas.DataFrame
            For each size, or each number infected, the share of chains or of cases that have at
            least so many: as `observed`, and as `fitted`.
        """
        counts = sum(self._counts.values(), Counter[int]())
        values = np.arange(max(counts, default=0) + 1)
        R, k = np.clip([self.R.value, self.k.value], *np.exp([LOG_R, LOG_K]).T)
        if self.method == "offspring":
            first, law = 0, np.exp(log_offspring(values, 1, self.observed * R, k))
        else:
            first, law = self.smallest, np.zeros(len(values))
            for age, own in self._counts.items():
                ages = None if age is None else range(age, age + 1)
                chances = recorded_sizes(len(values) - 1, R, k, self.observed, ages)
                listed = max(1 - chances[:first].sum(), RESOLUTION)
                law += chances / listed * own.total() / self.chains
        shares = {
            "observed": [counts[int(x)] / max(counts.total(), 1) for x in values],
            "fitted": law,
        }
        table = pd.DataFrame(shares, pd.Index(values, name="at least")).iloc[first:]
        return (1 - table.cumsum() + table).clip(0)

    def _blocks(self) -> list[str]:
        source = "their sizes" if self.method == "sizes" else "who infected whom"
        sentences = [f"Chains: {self.chains:,}, with {self.cases:,} cases. Fitted to {source}."]
        if not math.isnan(share := self.share_causing()):
            sentences.append(f"At these values, {share:.0%} of cases cause 80% of transmission.")
        if self.smallest > 1:
            sentences.append(f"Chains of under {self.smallest} cases are taken as not recorded.")
        return [
            f"R = {self.R}: how many others a case infects, with its 95% interval.",
            f"k = {self.k}: the dispersion. The smaller it is, the more superspreading.",
            " ".join(sentences),
        ]


def fit_chains(
    sizes: Any,
    *,
    smallest: int | None = None,
    observed: float = 1.0,
    generations: int | Sequence[int | None] | None = None,
    infectious: Iterable[Any] = (),
) -> ChainFit:
    """Estimate R and k from independent chains of transmission, each from one introduction.

    Parameters
    ----------
    sizes : list of int, Observation or graph
        The size of every chain. If a graph says who infected whom, as a line list from
        `read_network` or a directed forest does, the fit uses how many each case infected.
    smallest : int, optional
        The smallest chain that would have been recorded. By default that is 1 if a single case is
        listed, and otherwise 2.
    observed : float
        The chance that a case was found. Among sizes, a missed case shrinks its chain. Among
        infections, it breaks its chain.
    generations : int or list, optional
        For sizes of chains that may still grow: how many generations could follow the first case
        so far, which is the time since then over the generation time. Give one number, or one
        for each size of a plain list, with None for a chain from long ago.
    infectious : iterable, optional
        With who infected whom, the labels of the cases that may still infect others.

    Returns
    -------
    ChainFit
        R and k with their 95% intervals, and the share of cases behind most transmission.

    Raises
    ------
    ValueError
        If only the largest sizes or fragments of the chains are given, a size is under `smallest`,
        `observed` is outside (0, 1], or `generations` or `infectious` do not match the data.

    Examples
    --------
    >>> mers = fit_chains([1] * 42 + [2] * 7 + [3, 3, 5, 5, 10, 22])
    >>> mers.R, mers.k
    (0.471 (0.289 to 0.8), 0.257 (0.0867 to 1.24))
    """
    seen, found = as_observation(sizes).completed(), check_positive("observed", observed, 1)
    if seen.evidence == "largest sizes":
        raise ValueError(
            f"R and k need the size of every chain, and these hold {sum(seen.sizes):,} of the "
            f"{seen.n:,} cases; if they are all the chains from some size up, pass the plain list "
            "with that size as smallest="
        )
    if smallest is not None:
        seen = replace(seen, smallest=smallest)
    least = seen.smallest
    active, ages = set(infectious), _by_generations(sizes, seen, generations)
    if active and (seen.offspring is None or generations is not None):
        raise ValueError(
            "infectious= needs a graph that names one infector for each link, and no "
            "generations=; for sizes, give generations= alone"
        )
    if seen.offspring is None or generations is not None:
        method, counts = "sizes", ages
        parts = [
            _of_ended(each, least, found) if age is None else _of_growing(each, age, least, found)
            for age, each in ages.items()
        ]
    else:
        method = "offspring"
        offspring = _finished_cases(seen, active)
        parts, counts = (
            [_of_offspring(offspring, len(seen.sizes), least, found)],
            {None: Counter(offspring)},
        )
    R, k = _maximise(lambda R, k: sum(part(R, k) for part in parts))
    growing = bool(active) or set(ages) != {None}
    return ChainFit(R, k, len(seen.sizes), seen.n, method, least, found, growing, counts)


def _by_generations(sizes: Any, seen: Observation, generations: Any) -> dict[Any, Counter[int]]:
    """Sort the sizes by how long their chains were followed."""
    if np.ndim(generations) == 0:
        ordered, generations = list(seen.sizes), [generations] * len(seen.sizes)
    elif (
        seen.labels
        or isinstance(sizes, Observation)
        or len(ordered := check_sizes(sizes)) != len(generations)
    ):
        raise ValueError("generations must be one number, or one for each size of a plain list")
    found: dict[Any, Counter[int]] = {}
    for size, age in zip(ordered, generations, strict=True):
        age = None if age is None else check_int("generations", age, 1)
        found.setdefault(age, Counter())[size] += 1
    return found


def _finished_cases(seen: Observation, active: set[Any]) -> list[int]:
    """The offspring of the cases that can infect nobody else."""
    if unknown := active.difference(seen.labels):
        raise ValueError(
            f"infectious must hold the labels of cases, such as {seen.labels[0]!r}, and "
            f"{unknown.pop()!r} is none"
        )
    pairs = zip(seen.labels, seen.offspring or (), strict=True)
    return [count for case, count in pairs if case not in active]


def _of_offspring(offspring: list[int], chains: int, smallest: int, found: float) -> LogLikelihood:
    """Missing each case at random leaves the offspring negative-binomial, with the same k."""
    counts, cases = np.unique(offspring, return_counts=True)
    recorded = _at_least(smallest, 1.0)

    def likelihood(R: float, k: float) -> float:
        logs = cases @ log_offspring(counts, 1, found * R, k)
        return float(logs - chains * recorded(found * R, k))

    return likelihood


def _of_growing(sizes: Counter[int], age: int, smallest: int, found: float) -> LogLikelihood:
    """The sizes so far. To read them as "at least this large" would set R too low."""
    top, counts = max(sizes), np.array(list(sizes.values()))
    _check_terms(top * age)

    def likelihood(R: float, k: float) -> float:
        law = recorded_sizes(top, R, k, found, range(age, age + 1))
        recorded = law[smallest:].sum() + max(1 - law.sum() - TRANSFORM_ERROR, RESOLUTION)
        return float(counts @ np.log(law[list(sizes)] / recorded + LEAST_CHANCE))

    return likelihood


def _of_ended(ended: Counter[int], smallest: int, found: float) -> LogLikelihood:
    """A chain is recorded at size j with a binomial chance, summed over its true size s."""
    spans = [_true_sizes(size, found) for size in ended]
    _check_terms(sum(map(len, spans)))
    lengths = np.array([len(span) for span in spans], int)
    s, j = np.array([x for span in spans for x in span], int), np.repeat(list(ended), lengths)
    thinning = gammaln(s + 1) - gammaln(j + 1) - gammaln(s - j + 1) + xlog1py(s - j, -found)
    starts, counts = lengths.cumsum() - lengths, np.array(list(ended.values()))
    chains, recorded = ended.total(), _at_least(smallest, found)

    def likelihood(R: float, k: float) -> float:
        logs = counts @ np.logaddexp.reduceat(log_chain_size(s, R, k) + thinning, starts)
        return float(logs - chains * recorded(R, k))

    return likelihood


def _at_least(size: int, found: float) -> LogLikelihood:
    """Return the log of the chance that a chain is recorded with at least this size."""
    if size == 1 == found:
        return lambda R, k: 0.0
    top = _true_sizes(size, found).stop + 2 * DEVIATIONS
    _check_terms(top)
    s = np.arange(1, top)
    enough = bdtrc(np.minimum(size - 1, s), s, found)

    def log_chance(R: float, k: float) -> float:
        law = np.exp(log_chain_size(s, R, k))
        beyond = max(1 - law.sum() - SUM_ERROR, 0)  # Endless chains too; never rounding error.
        return math.log(enough @ law + beyond + LEAST_CHANCE)

    return log_chance


def _true_sizes(recorded: int, found: float) -> range:
    """The sizes that a chain with so many found cases may really have."""
    missed = (1 - found) / found
    reach = DEVIATIONS * math.sqrt(recorded * missed / found) + SKEW_ROOM * missed
    return range(max(recorded, int(recorded / found - reach)), int(recorded / found + reach) + 1)


def _check_terms(count: int) -> None:
    if count > MAX_TERMS:
        raise ValueError(
            f"the likelihood would have {count:,} terms, and the limit is {MAX_TERMS:,}; it has "
            "fewer with a larger share observed, or with None as the generations of old chains"
        )


def _maximise(likelihood: LogLikelihood) -> tuple[Interval, Interval]:
    """Profile each parameter over the other, both in logs."""

    def best_k(log_R: float) -> tuple[float, float]:
        return _peak(lambda log_k: likelihood(math.exp(log_R), math.exp(log_k)), LOG_K)

    def best_R(log_k: float) -> tuple[float, float]:
        return _peak(lambda log_R: likelihood(math.exp(log_R), math.exp(log_k)), LOG_R)

    log_k, top = _peak(lambda log_k: best_R(log_k)[1], LOG_K)
    log_k = next((end for end in LOG_K[::-1] if best_R(end)[1] > top - PRECISION), log_k)
    log_R = best_R(log_k)[0]
    edge = (end for end in LOG_R if likelihood(math.exp(end), math.exp(log_k)) > top - PRECISION)
    return (
        _interval(lambda x: best_k(x)[1] - top + DROP, next(edge, log_R), LOG_R),
        _interval(lambda x: best_R(x)[1] - top + DROP, log_k, LOG_K),
    )


def _peak(function: Callable[[float], float], ends: tuple[float, float]) -> tuple[float, float]:
    found = minimize_scalar(lambda x: -function(x), bounds=ends, options={"xatol": PRECISION})
    return found.x, -found.fun


def _interval(margin: Callable[[float], float], peak: float, ends: tuple[float, float]) -> Interval:
    """Step outwards from the peak until the `margin` over the 95% level is used up."""

    def limit(end: float) -> float:
        inner, step = peak, math.copysign(0.5, end - peak)
        while inner != end:
            outer = end if abs(step) >= abs(end - inner) else inner + step
            if margin(outer) < 0:
                return float(brentq(margin, inner, outer, xtol=PRECISION / 10))
            inner, step = outer, 2 * step
        return end

    # Along a ridge, the other parameter meets its bound first. So near an end is at that end.
    value, low, high = (math.exp(x) for x in (peak, *map(limit, ends)))
    value, high = (math.inf if x > math.exp(ends[1]) / 10 else x for x in (value, high))
    return Interval(0.0 if value < PRECISION else value, 0.0 if low < PRECISION else low, high)
