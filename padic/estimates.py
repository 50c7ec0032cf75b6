"""The significance level, and estimates with their errors or intervals."""

import math
from typing import NamedTuple

LEVEL = 0.05
DROP = 1.920729410347062  # Half the 95% point of chi-squared with one degree of freedom.
MAX_PLACES = 8  # A smaller number is written with an exponent.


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
        if self.stderr == 0:
            return f"{self.value:.6g}"
        if not math.isfinite(self.stderr):
            return f"{self.value:.6g} ± unknown"
        places = max(0, 1 - math.floor(math.log10(self.stderr)))  # Two digits of the error.
        form = f",.{places}f" if places <= MAX_PLACES else ".2g"
        return f"{self.value:{form}} ± {self.stderr:{form}}"


class Interval(NamedTuple):
    """An estimate and its 95% profile-likelihood interval.

    Attributes
    ----------
    value : float
        The maximum-likelihood estimate.
    low, high : float
        The interval's ends. A 0 or an infinity marks an open side.
    """

    value: float
    low: float
    high: float

    def times(self, factor: float) -> Interval:
        """Return the same for a multiple of the quantity.

        Parameters
        ----------
        factor : float
            A number above 0.

        Returns
        -------
        Interval
            The value and both ends, multiplied.
        """
        return Interval(*(factor * x for x in self))

    def __repr__(self) -> str:
        value, low, high = (f"{x:.3g}".replace("inf", "infinity") for x in self)
        return f"{value} ({low} to {high})"
