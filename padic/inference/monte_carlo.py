"""What all the Monte Carlo tests share: close calls, and estimates with errors."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from padic.interval import LEVEL

CLOSE_CALL_DRAWS = 5  # A close call gets so many times the draws.


class Estimate(NamedTuple):
    """A value and its standard error.

    Attributes
    ----------
    value : float
        The estimate.
    stderr : float
        Its standard error, which is 0 if it is exact.

    Examples
    --------
    >>> Estimate(0.008412, 0.00014)
    0.00841 ± 0.00014
    """

    value: float
    stderr: float

    @classmethod
    def share(cls, hits: int, draws: int) -> Estimate:
        """Estimate a binomial proportion.

        Parameters
        ----------
        hits, draws : int
            The numbers of successes and of trials.

        Returns
        -------
        Estimate
            Their ratio. Its error follows Laplace's rule of succession, and so is never 0.
        """
        smoothed = (hits + 1) / (draws + 2)
        return cls(hits / draws, math.sqrt(smoothed * (1 - smoothed) / draws))

    def __repr__(self) -> str:
        if not 0 < self.stderr < math.inf:
            return f"{self.value:.6g}" + " ± unknown" * bool(self.stderr)
        places = max(0, 1 - math.floor(math.log10(self.stderr)))
        form = f",.{places}f" if places <= 8 else ".2g"
        return f"{self.value:{form}} ± {self.stderr:{form}}"


def is_close(p_value: Any) -> Any:
    """Tell whether a p-value, or each of an array, is within a factor of two of the level."""
    return (p_value >= LEVEL / 2) & (p_value <= 2 * LEVEL)
