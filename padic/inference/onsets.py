"""R, k and the serial interval from the dates of an outbreak that may still grow.

With F the law of the serial interval, a case with d days left until the records end has shown a
negative-binomial number of offspring with mean R F(d). Each interval that was seen is cut off at
its infector's d. F is a generalised gamma law (Stacy 1962), with a share of onsets that
come before the infector's. Its tail may be shorter than a gamma law's, but no longer: a tail that
is too long lies beyond the records, and sets a fast outbreak's R far too high.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, gammainc, gammaincc, poch

from padic.dates import are_dates, as_days, spelt
from padic.estimates import Interval
from padic.inference.chain_laws import LEAST_CHANCE
from padic.inference.infections import Infections, columns_of, letters
from padic.inference.profiles import LOG_K, LOG_R, maximise_many
from padic.models.branching import log_offspring
from padic.network import Array, Network

FEWEST_INTERVALS = 3
STEPS = 20  # Times are rounded to whole days, or to this part of a usual interval if that is more.
MISTYPED = 20  # So many times the upper quartile is no serial interval, but a wrong year.
LONGEST_MEAN = 100  # Times the longest wait: the search's bound, which stands for infinity.
LOG_SHAPE, LOG_POWER = (math.log(0.05), math.log(300)), (0.0, math.log(10))
LOG_ODDS = -12.0, 3.0


class Dates(NamedTuple):
    """How a line list's onsets were used.

    Attributes
    ----------
    column : str
        The attribute that holds them.
    until : str
        The last day of the records.
    missing, mistyped, later : int
        The cases with no date, with one impossibly far from a linked case's, and after `until`.
    backwards : int
        The cases that fell ill before their infector.
    """

    column: str
    until: str
    missing: int
    mistyped: int
    later: int
    backwards: int


class DatedFit(NamedTuple):
    """R and k among the links that show, and each dated case's offspring, exposure and onset."""

    R: Interval
    k: Interval
    serial_interval: Interval
    dates: Dates
    offspring: Array
    exposures: Array
    onsets: Array


class TooFewDates(ValueError):
    """The dates cannot give the serial interval."""


def fit_dated(
    network: Network, column: Any, until: Any, dayfirst: bool | None, has_singles: bool
) -> DatedFit:
    """Fit a line list. Unless it `has_singles`, each first case is known to have infected one."""
    days = _days(network, column, dayfirst)
    links, missing = Infections.of(network, days), int(np.isnan(days).sum())
    days[mistyped := _mistyped(days, links)] = np.nan
    end = np.fmax.reduce(days) if until is None else _end(until, days, dayfirst)
    is_listed, later, shown = days <= end, int(np.sum(days > end)), 1.0
    if later:  # An undated case may lie on either side of the end, so only dated ones count.
        shown = float(np.mean(~np.isnan(days[links.cases])))
        links = links._replace(shares=np.where(is_listed[links.cases], links.shares, 0))
    is_timed = is_listed[links.infectors] & is_listed[links.cases]
    intervals = (days[links.cases] - days[links.infectors])[is_timed]
    if np.sum(intervals > 0) < FEWEST_INTERVALS:
        raise TooFewDates(
            f"fewer than {FEWEST_INTERVALS} cases have a later onset than their infector's"
        )
    step = _step(days[is_listed], intervals)
    waits, offspring = np.rint((end - days) / step), links.offspring
    is_selected = links.is_first & (not has_singles)
    cases = _tallied(np.ones(links.n)[is_listed], waits[is_listed], offspring[is_listed])
    firsts = _tallied(np.ones(links.n)[is_listed & is_selected], waits[is_listed & is_selected])
    lengths = _tallied(links.shares[is_timed], np.rint(intervals / step).clip(-1))
    cutoffs = _tallied(links.shares[is_timed], waits[links.infectors[is_timed]])

    def likelihood(points: Array) -> Array:
        logged = points.T[..., None]  # Each parameter as a column, with a row for each point.
        (R, k), law = np.exp(logged[:2]), _SerialLaw.at(logged)
        logs = log_offspring(cases[2], 1, shown * R * law.up_to(cases[1]), k) @ cases[0]
        logs += np.log(law.of(lengths[1])) @ lengths[0] - np.log(law.up_to(cutoffs[1])) @ cutoffs[0]
        if not has_singles:
            log_none = -k * np.log1p(shown * R * law.up_to(firsts[1]) / k)
            logs -= np.log(LEAST_CHANCE - np.expm1(log_none)) @ firsts[0]
        return logs

    backwards = int(np.sum(intervals < 0))
    start = [0, 0, math.log(intervals[intervals > 0].mean() / step), 1, 0]
    bounds = [LOG_R, LOG_K, (-2.0, math.log(LONGEST_MEAN * waits[is_listed].max()))]
    bounds += [LOG_SHAPE, LOG_POWER]
    if backwards:
        start, bounds = [*start, math.log(backwards / len(intervals))], [*bounds, LOG_ODDS]
    best, (R, k, mean) = maximise_many(likelihood, start, bounds, wanted=3)
    dates = Dates(str(column), spelt(end), missing, len(mistyped), later, backwards)
    exposures = shown * _SerialLaw.at(best).up_to(waits[is_listed])
    return DatedFit(R, k, mean.times(step), dates, offspring[is_listed], exposures, days[is_listed])


class _SerialLaw(NamedTuple):
    """The law of the serial interval, rounded to whole steps. All below 0 count as -1."""

    mean: Array
    shape: Array
    power: Array
    backwards: Array | float

    @classmethod
    def at(cls, point: Array) -> _SerialLaw:
        mean, shape, power = np.exp(point[2:5])
        return cls(mean, shape, power, expit(point[5]) if len(point) > 5 else 0)

    def _standard(self, times: Array) -> Array:
        """What has a gamma law of scale 1."""
        return np.asarray((times / self.mean * poch(self.shape, 1 / self.power)) ** self.power)

    def up_to(self, steps: Array) -> Array:
        later = gammainc(self.shape, self._standard(steps + 0.5))
        return np.asarray(self.backwards + (1 - self.backwards) * later + LEAST_CHANCE)

    def of(self, steps: Array) -> Array:
        ends = [self._standard(np.maximum(steps + half, 0)) for half in (-0.5, 0.5)]
        below, above = gammainc(self.shape, ends), gammaincc(self.shape, ends)
        # Far out in a tail, only one of the two keeps its digits.
        later = np.where(steps < self.mean, below[1] - below[0], above[0] - above[1])
        return np.where(steps < 0, self.backwards, (1 - self.backwards) * later) + LEAST_CHANCE


def _days(network: Network, column: Any, dayfirst: bool | None) -> Array:
    columns = columns_of(network)
    alike = (name for name in columns if letters(name) == letters(column))
    if (name := column if column in columns else next(alike, None)) is None:
        raise ValueError(f"the cases have no attribute {column!r}; they have {columns}")
    return as_days([network.attributes.get(v, {}).get(name) for v in network.labels], dayfirst)


def _end(until: Any, days: Array, dayfirst: bool | None) -> float:
    [end] = as_days([until], dayfirst).tolist()
    if math.isnan(end) or are_dates(end) != are_dates(days):
        raise ValueError(
            f"until must be a day like the onsets, whose last is {spelt(np.fmax.reduce(days))}; "
            f"got {until!r}"
        )
    return float(end)


def _mistyped(days: Array, links: Infections) -> Array:
    """Of two linked cases that lie impossibly far apart, the one further from all the others."""
    pairs = np.array([links.infectors, links.cases])
    gaps = abs(np.subtract(*days[pairs]))
    if not (gaps > 0).any():
        return np.zeros(0, int)
    far = pairs[:, gaps > MISTYPED * np.quantile(gaps[gaps > 0], 0.75)]
    distances = abs(days[far] - np.nanmedian(days))
    return np.unique(np.where(distances[0] > distances[1], *far))


def _step(days: Array, intervals: Array) -> float:
    """Onsets that are given by the week are rounded to weeks."""
    since = days - days.min()
    unit = np.gcd.reduce(since.astype(int)) if (since % 1 == 0).all() else 0
    return float(max(unit, np.median(intervals[intervals > 0]) / STEPS))


def _tallied(weights: Array, *columns: Array) -> list[Array]:
    """The total weight of each distinct row, and then those rows' columns."""
    rows, which = np.unique(np.column_stack(columns), axis=0, return_inverse=True)
    return [np.bincount(which.ravel(), weights), *rows.T]
