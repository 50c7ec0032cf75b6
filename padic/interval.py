"""The significance level, and an estimate with its 95% profile-likelihood interval."""

from typing import NamedTuple

LEVEL = 0.05
DROP = 1.920729410347062  # Half the 95% point of chi-squared with one degree of freedom.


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

    def __repr__(self) -> str:
        value, low, high = (f"{x:.3g}".replace("inf", "infinity") for x in self)
        return f"{value} ({low} to {high})"
