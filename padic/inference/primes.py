"""The prime whose powers best match the link probabilities of nested levels."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.arithmetic import is_prime, prime_from

Array = NDArray[Any]

MISFIT = 0.01  # A prime is ruled out at a p-value below this.
MAX_PRIME = 10**9 + 7


def log_likelihood(edges: Array, pairs: Array, chances: Array) -> float:
    """Return the log-likelihood of so many edges among so many pairs, at each level's chance."""
    from scipy.special import xlog1py, xlogy

    return float((xlogy(edges, chances) + xlog1py(pairs - edges, -chances)).sum())


def best_prime(pairs: Array, edges: Array, branches: int, finest: str) -> tuple[int, float, str]:
    """Return the likeliest prime of at least `branches`, its p, and a sentence; 0 if none fits.

    `pairs` and `edges` are counts by level, and `finest` is the name of the last level's groups.
    """
    from scipy.optimize import brentq, minimize_scalar
    from scipy.stats import chi2

    saturated = log_likelihood(edges, pairs, edges / pairs)
    limit = chi2.isf(MISFIT, len(pairs) - 1)

    def profile(log_ratio: float) -> tuple[float, float]:
        """The least deviance at this ratio, which is convex in it, and the p that gives it."""
        shape = np.exp(log_ratio * (np.arange(len(pairs)) - len(pairs) + 1))
        best = minimize_scalar(
            lambda x: -log_likelihood(edges, pairs, np.exp(x) * shape),
            bounds=(-60, -1e-9),
            options={"xatol": 1e-9},
        )
        return 2 * (saturated + best.fun), float(np.exp(best.x) * shape @ pairs / pairs.sum())

    def deviance(log_ratio: float) -> float:
        return profile(log_ratio)[0]

    least, top = prime_from(branches), math.log(MAX_PRIME)
    free = minimize_scalar(deviance, bounds=(0, top), options={"xatol": 1e-8})
    ratio, centre = f"{math.exp(free.x):.1f}", max(math.exp(free.x), least)
    if unbounded := not edges[:-1].any():  # The larger the prime, the better: take the smallest.
        centre = least
        if deviance(math.log(least)) > limit > deviance(top):
            centre = prime_from(math.ceil(math.exp(brentq(lambda x: deviance(x) - limit, 0, top))))
    below = next(r for r in range(math.floor(centre), 1, -1) if is_prime(r))
    prime = min(below, prime_from(math.ceil(centre)), key=lambda r: deviance(math.log(r)))
    misfit, p = profile(math.log(prime))
    if misfit <= limit and unbounded:
        return prime, p, (
            f"No edge leaves its {finest!r}, so the ratio has no upper bound. "
            f"{prime} is the smallest prime that fits."
        )  # fmt: skip
    if misfit <= limit:
        bar = free.fun + chi2.isf(0.05, 1)
        low, high = (
            math.exp(
                brentq(lambda x: deviance(x) - bar, end, free.x) if deviance(end) > bar else end
            )
            for end in (0, top)
        )
        return prime, p, (
            f"The prime {prime} fits: the ratio between levels is {ratio} (95% interval "
            f"{low:.1f} to {high:.1f}), and the widest branching is {branches:,}."
        )  # fmt: skip
    if free.fun > limit:
        chances = ", ".join(f"{chance:.2g}" for chance in edges / pairs)
        why = f"the probabilities ({chances}) do not rise by one ratio from level to level"
    elif math.exp(free.x) < least:
        why = (
            f"a group splits {branches:,} ways, which needs a prime of at least {least:,}, but the "
            f"ratio between levels is only {ratio}"
        )
    else:
        why = f"the ratio between levels, {ratio}, lies too far from any prime"
    return 0, 0.0, f"No prime fits: {why}."
