"""The likelihood of R and k, given the sizes of chains or how many each case infected."""

import math
from collections import Counter
from collections.abc import Callable

import numpy as np
from scipy.special import bdtrc, gammaln, xlog1py

from padic.models.branching import RESOLUTION, log_chain_size, log_offspring, recorded_sizes

MAX_TERMS = 10**6  # Of the likelihood, which sums over the true sizes behind those recorded.
LEAST_CHANCE = 1e-300  # Keeps a logarithm finite.
# A law's sum is exact to about these, by the transform and term by term.
TRANSFORM_ERROR, SUM_ERROR = 1e-9, 1e-13
# True sizes are summed to 10 standard deviations each way, with more for a skewed law.
DEVIATIONS, SKEW_ROOM = 10, 25
type LogLikelihood = Callable[[float, float], float]


def of_offspring(offspring: list[int], chains: int, smallest: int, found: float) -> LogLikelihood:
    """Missing each case at random leaves the offspring negative-binomial, with the same k."""
    counts, cases = np.unique(offspring, return_counts=True)
    recorded = log_recorded(smallest, 1.0)

    def likelihood(R: float, k: float) -> float:
        logs = cases @ log_offspring(counts, 1, found * R, k)
        return float(logs - chains * recorded(found * R, k))

    return likelihood


def of_growing(sizes: Counter[int], age: int, smallest: int, found: float) -> LogLikelihood:
    """The sizes so far. To read them as "at least this large" would set R too low."""
    top, counts = max(sizes), np.array(list(sizes.values()))
    _check_terms(top * age)

    def likelihood(R: float, k: float) -> float:
        law = recorded_sizes(top, R, k, found, range(age, age + 1))
        recorded = law[smallest:].sum() + max(1 - law.sum() - TRANSFORM_ERROR, RESOLUTION)
        return float(counts @ np.log(law[list(sizes)] / recorded + LEAST_CHANCE))

    return likelihood


def of_ended(ended: Counter[int], smallest: int, found: float) -> LogLikelihood:
    """A chain is recorded at size j with a binomial chance, summed over its true size s."""
    spans = [_true_sizes(size, found) for size in ended]
    _check_terms(sum(map(len, spans)))
    lengths = np.array([len(span) for span in spans], int)
    s, j = np.array([x for span in spans for x in span], int), np.repeat(list(ended), lengths)
    thinning = gammaln(s + 1) - gammaln(j + 1) - gammaln(s - j + 1) + xlog1py(s - j, -found)
    starts, counts = lengths.cumsum() - lengths, np.array(list(ended.values()))
    chains, recorded = ended.total(), log_recorded(smallest, found)

    def likelihood(R: float, k: float) -> float:
        logs = counts @ np.logaddexp.reduceat(log_chain_size(s, R, k) + thinning, starts)
        return float(logs - chains * recorded(R, k))

    return likelihood


def log_recorded(size: int, found: float) -> LogLikelihood:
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
