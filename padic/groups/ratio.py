"""Does the chance of a link rise by one ratio from level to level? Could a prime be that ratio?"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.special import betaincinv, chdtri, xlog1py, xlogy

from padic.arithmetic import is_prime, prime_from
from padic.estimates import DROP, LEVEL
from padic.network import Array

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


def log_likelihood(edges: Array, pairs: Array, chances: Array) -> Any:
    """Return the log-likelihood of so many edges among so many pairs; levels are the last axis."""
    return (xlogy(edges, chances) + xlog1py(pairs - edges, -chances)).sum(axis=-1)


def clopper_pearson(edges: Array, pairs: Array) -> tuple[Array, Array]:
    """Return the ends of the 95% interval for each level's chance."""
    low = betaincinv(edges, pairs - edges + 1, LEVEL / 2)
    high = betaincinv(edges + 1, pairs - edges, 1 - LEVEL / 2)
    return np.where(edges > 0, low, 0), np.where(edges < pairs, high, 1)


def profile(pairs: Array, edges: Array, log_ratio: float) -> tuple[float, float]:
    """Return the least deviance at a ratio, which is convex in its log, and the p that gives it."""
    shape = np.exp(log_ratio * (np.arange(len(pairs)) - len(pairs) + 1))

    def slope(top: float) -> float:
        """Of the log-likelihood, against the log of the innermost chance."""
        return float(((edges - pairs * top * shape) / (1 - top * shape)).sum())

    top = 1 - 1e-9  # At a chance of 1 the slope is infinite.
    chances = shape * (brentq(slope, 0, top, xtol=1e-30) if slope(top) < 0 else top)
    gap = log_likelihood(edges, pairs, edges / pairs) - log_likelihood(edges, pairs, chances)
    return float(2 * gap), float(chances @ pairs / pairs.sum())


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
    deviance = functools.partial(_deviance, pairs, edges)
    limit = chdtri(len(pairs) - 1, MISFIT_LEVEL)
    centre = least if ratio.value == math.inf else max(ratio.value, least)
    if ratio.value == math.inf and deviance(math.log(least)) > limit > deviance(MAX_LOG_RATIO):
        smallest = math.exp(brentq(lambda x: deviance(x) - limit, 0, MAX_LOG_RATIO))
        centre = prime_from(math.ceil(smallest))
    below = next(r for r in range(math.floor(centre), 1, -1) if is_prime(r))
    prime = min(below, prime_from(math.ceil(centre)), key=lambda r: deviance(math.log(r)))
    return prime if deviance(math.log(prime)) <= limit else None


def _deviance(pairs: Array, edges: Array, log_ratio: float) -> float:
    return profile(pairs, edges, log_ratio)[0]
