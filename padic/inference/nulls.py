"""A null: an ordinary explanation that data are held against."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from padic.inference.observation import Observation


def by_ratio(place: float, low: float, high: float) -> float:
    """Space values so that equal steps multiply alike."""
    return float(low * (high / low) ** place)


class Parameter(NamedTuple):
    """Something that a null leaves open.

    Attributes
    ----------
    name, meaning : str
        What it is called, and what it is in plain words.
    low, high : float
        Its range. `high` may be a function of the number of members.
    spacing : callable
        Gives the value at a place from 0 to 1, between those two.
    """

    name: str
    meaning: str
    low: float
    high: float | Callable[[int], float]
    spacing: Callable[[float, float, float], Any] = by_ratio

    def highest(self, n: int) -> float:
        """Return the end of the range.

        Parameters
        ----------
        n : int
            The number of members.

        Returns
        -------
        float
            The highest value.
        """
        return self.high(n) if callable(self.high) else self.high

    def at(self, place: float, n: int) -> Any:
        """Return a value in the range.

        Parameters
        ----------
        place : float
            From 0 to 1.
        n : int
            The number of members.

        Returns
        -------
        object
            A number; or for generations, a range of them or None.
        """
        return self.spacing(place, self.low, self.highest(n))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Null:
    """An ordinary explanation, which must be ruled out before data are more than chance.

    Parameters
    ----------
    name : str
        A short name, as in the tables.
    wording : str
        The explanation in plain words.
    suits : callable
        Tells whether it applies to an `Observation`.
    parameters : tuple of Parameter
        What it leaves open; see `table`.
    caveat : str
        What a reader must know if it is not ruled out.

    Examples
    --------
    >>> {null.name: null for null in padic.NULLS}["fully traced chains"].table(n=136)["high"]
    parameter
    R       1.0
    k    5000.0
    Name: high, dtype: float64
    """

    name: str
    wording: str
    suits: Callable[[Observation], bool]
    parameters: tuple[Parameter, ...] = ()
    caveat: str = "This does not show that there are no groups: faint ones would be missed."

    def table(self, n: int) -> pd.DataFrame:
        """Return the ranges that count as chance.

        Parameters
        ----------
        n : int
            The number of members, on which some ranges depend.

        Returns
        -------
        pandas.DataFrame
            A row for each parameter, with its `meaning` and its range from `low` to `high`.
        """
        rows = [(x.name, x.meaning, float(x.low), float(x.highest(n))) for x in self.parameters]
        columns = ["parameter", "meaning", "low", "high"]
        return pd.DataFrame(rows, columns=columns).set_index("parameter")

    def __repr__(self) -> str:
        return f"<{self.name}: {self.wording}>"
