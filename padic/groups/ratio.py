"""Does the chance of a link rise by one ratio from level to level? Could a prime be that ratio?"""

import functools
import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.special import chdtri, xlog1py, xlogy

from padic.arithmetic import is_prime, prime_from
from padic.groups.levels import Array
from padic.interval import DROP

MISFIT_LEVEL = 0.01  # A ratio is ruled out at a p-value below this.
MAX_LOG_RATIO = math.log(10**9 + 7)  # The search for a ratio ends here, which stands for infinity.


class Ratio(NamedTuple):
    """The ratio between the link chances of successive levels, assuming independent edges.

    Attributes
    ----------
    value, low, high : float
        The best single ratio of at least 1, and its 95% profile-likelihood interval.
    serves : bool
        Whether that ratio fits all levels, by a likelihood-ratio test at the 1% level.
    chances : tuple of float
        The share of pairs that are linked, from those that share no group inwards.
    """

    value: float
    low: float
    high: float
    serves: bool
    chances: tuple[float, ...]

    def __str__(self) -> str:
        chances = ", ".join(f"{chance:.2g}" for chance in self.chances)
        if not self.serves:
            return f"No one ratio serves all levels: the chances of a link are {chances}."
        if self.value == math.inf:
            return f"No link leaves its smallest group, so the ratio is at least {self.low:.3g}."
        what = "One ratio serves all levels" if len(self.chances) > 2 else "There is only one step"
        interval = f"95% interval {self.low:.3g} to {self.high:.3g}"
        return f"{what}: the chance of a link rises {self.value:.3g} times ({interval})."


def log_likelihood(edges: Array, pairs: Array, chances: Array) -> float:
    """Return the log-likelihood of so many edges among so many pairs, at each level's chance."""
    return float((xlogy(edges, chances) + xlog1py(pairs - edges, -chances)).sum())


def profile(pairs: Array, edges: Array, log_ratio: float) -> tuple[float, float]:
    """Return the least deviance at a ratio, which is convex in its log, and the p that gives it."""
    shape = np.exp(log_ratio * (np.arange(len(pairs)) - len(pairs) + 1))
    best = minimize_scalar(
        lambda x: -log_likelihood(edges, pairs, np.exp(x) * shape),
        bounds=(-60, -1e-9),
        options={"xatol": 1e-9},
    )
    deviance = 2 * (log_likelihood(edges, pairs, edges / pairs) + best.fun)
    return deviance, float(np.exp(best.x) * shape @ pairs / pairs.sum())


def fit_ratio(pairs: Array, edges: Array) -> Ratio:
    """Fit one ratio to the counts of pairs and edges by level."""
    deviance = functools.partial(_deviance, pairs, edges)
    free = minimize_scalar(deviance, bounds=(0, MAX_LOG_RATIO), options={"xatol": 1e-8})
    bar = free.fun + 2 * DROP
    low, high = (
        math.exp(brentq(lambda x: deviance(x) - bar, end, free.x)) if deviance(end) > bar else bound
        for end, bound in ((0, 1.0), (MAX_LOG_RATIO, math.inf))
    )
    value = math.exp(free.x) if edges[:-1].any() else math.inf
    serves = bool(free.fun <= chdtri(max(1, len(pairs) - 2), MISFIT_LEVEL))
    return Ratio(value, low, high, serves, tuple((edges / pairs).tolist()))


def fitting_prime(pairs: Array, edges: Array, ratio: Ratio, least: int) -> int | None:
    """Return the likeliest prime from `least` on that fits as the ratio, if one does.

    Where no link leaves its group, larger is ever likelier, so it is the smallest that fits.
    """
    deviance, limit = (
        functools.partial(_deviance, pairs, edges),
        chdtri(len(pairs) - 1, MISFIT_LEVEL),
    )
    centre = max(ratio.value, least)
    if ratio.value == math.inf:
        centre = least
        if deviance(math.log(least)) > limit > deviance(MAX_LOG_RATIO):
            centre = prime_from(
                math.ceil(math.exp(brentq(lambda x: deviance(x) - limit, 0, MAX_LOG_RATIO)))
            )
    below = next(r for r in range(math.floor(centre), 1, -1) if is_prime(r))
    prime = min(below, prime_from(math.ceil(centre)), key=lambda r: deviance(math.log(r)))
    return prime if deviance(math.log(prime)) <= limit else None


def _deviance(pairs: Array, edges: Array, log_ratio: float) -> float:
    return profile(pairs, edges, log_ratio)[0]
