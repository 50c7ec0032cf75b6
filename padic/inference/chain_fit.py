"""The answer of `fit_chains`: R and k, what they assume, and what speaks against them."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import betainc

from padic.checks import check_positive
from padic.estimates import Interval
from padic.inference.onsets import Dates
from padic.inference.profiles import LOG_K
from padic.models.branching import RESOLUTION, log_offspring, recorded_sizes
from padic.shown import Result, counted

# A case that infects 40 times the scale of the law is rarer than a float can tell.
TAIL_SCALES, TAIL_POINTS = 40, 4000
EXPOSURES = 50  # So many quantiles stand for those of all cases in the fitted law.


@dataclass(frozen=True, repr=False)
class ChainFit(Result):
    """The answer of `fit_chains`.

    Attributes
    ----------
    R, k : Interval
        The mean number of others that a case infects, and its dispersion. Each has `value`,
        `low` and `high`. The value is NaN where the data hold none. A k of infinity means Poisson
        offspring, with no superspreading.
    serial_interval : Interval or None
        From dates: the mean days from an infector's onset to a later one of its case.
    chains, cases, largest : int
        How many were recorded, and the cases of the largest chain.
    method : {"sizes", "offspring", "dates"}
        Whether the fit used the chains' sizes, how many each case infected, or also when.
    smallest : int
        The smallest chain that would have been recorded.
    unrecorded : float
        How many smaller chains the fit implies.
    observed : float
        The chance that a case was found.
    linked : float or None
        The chance that a transmission shows as a link. If it is not known, R is a lower bound.
    imported : int
        The first cases that the line list marks as imported, if `linked` was worked out from them.
    growing : bool
        Whether the fit allows for chains that may still grow.
    is_arithmetic : bool
        Whether one finished chain holds most cases, so that R is near 1 whatever the truth.
    early_and_late : tuple of float, or None
        R among the first half of the cases and among the rest, if chance would not part them so.
    dates : Dates or None
        How the onsets were used.
    notes : tuple of str
        Why a part of the data was not used as it stands.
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
    largest: int
    linked: float | None
    imported: int
    _counts: dict[int | None, Counter[int]] = field(compare=False)  # By the chains' generations.
    _exposures: Any = field(compare=False, default=1.0)  # The share of its offspring that shows.
    serial_interval: Interval | None = None
    unrecorded: float = 0.0
    is_arithmetic: bool = False
    early_and_late: tuple[float, float] | None = None
    dates: Dates | None = None
    notes: tuple[str, ...] = ()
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
        >>> round(padic.fit_chains([1] * 42 + [2] * 7 + [3, 3, 5, 5, 10, 22]).share_causing(0.8), 2)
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
        """What was asked, as plain values, and the answer in words."""
        asked = "chains cases method smallest observed linked growing".split()
        return {name: getattr(self, name) for name in asked} | {"answer": " ".join(self._blocks())}

    def to_frame(self) -> pd.DataFrame:
        """Return the estimates as a table.

        Returns
        -------
        pandas.DataFrame
            A row for R, for k and for any serial interval, with `value`, `low` and `high`.
        """
        rows = {"R": self.R, "k": self.k}
        if self.serial_interval:
            rows["serial interval"] = self.serial_interval
        return pd.DataFrame(rows.values(), pd.Index(rows, name="parameter"))

    def tail(self) -> pd.DataFrame:
        """Return the data beside the fitted law.

        Returns
        -------
        pandas.DataFrame
            For each size, or each number infected, the share of chains or of cases that have at
            least so many: as `observed`, and as `fitted` if there are an R and a k.
        """
        counts = sum(self._counts.values(), Counter[int]())
        values = np.arange(max(counts, default=0) + 1)
        observed = [counts[int(x)] / max(counts.total(), 1) for x in values]
        shares = {"observed": observed, "fitted": self._law(values)}
        first = self.smallest if self.method == "sizes" else 0
        table = pd.DataFrame(shares, pd.Index(values, name="at least")).iloc[first:]
        return (1 - table.cumsum() + table).clip(0)

    def _law(self, values: Any) -> Any:
        R, k = self.R.value * (self.linked or 1), min(self.k.value, math.exp(LOG_K[1]))
        if math.isnan(R + k):
            return np.nan
        if self.method != "sizes":
            exposures = np.quantile(self._exposures, (np.arange(EXPOSURES) + 0.5) / EXPOSURES)
            means = self.observed * R * exposures[:, None]
            return np.exp(log_offspring(values, 1, means, k)).mean(axis=0)
        law = np.zeros(len(values))
        for age, own in self._counts.items():
            ages = None if age is None else range(age, age + 1)
            chances = recorded_sizes(len(values) - 1, R, k, self.observed, ages)
            listed = max(1 - chances[: self.smallest].sum(), RESOLUTION)
            law += chances / listed * own.total() / self.chains
        return law

    def _blocks(self) -> list[str]:
        source = {"sizes": "their sizes", "offspring": "who infected whom"}
        fitted = source.get(self.method, "who infected whom, and when")
        data = [f"Chains: {self.chains:,}, with {self.cases:,} cases. Fitted to {fitted}."]
        if math.isnan(self.R.value):
            return [_why_no_r(self), " ".join([*data, *self.notes])]
        if not (math.isnan(share := self.share_causing()) or self.is_arithmetic):
            data.append(f"At these values, {share:.0%} of cases cause 80% of transmission.")
        return [*estimates(self), assumed(self), " ".join([*data, *remarks(self)])]


def estimates(fit: ChainFit) -> list[str]:
    """Return a paragraph for any doubt, and one for each estimate."""
    if math.isnan(fit.R.value):
        return [_why_no_r(fit)]
    least = "at least " if fit.linked is None else ""
    lines = [
        f"R = {_plain(fit.R)}: a case infects {least}so many on average. Ranges are 95% intervals."
    ]
    if math.isnan(fit.k.value):
        lines.append("The dispersion k cannot be estimated from so few chains.")
    else:
        lines.append(f"k = {_plain(fit.k)}: the smaller this dispersion, the more superspreading.")
    if fit.dates and fit.serial_interval:
        unit = "" if fit.dates.until.startswith("day") else " days"
        lines.append(
            f"The serial interval, from onset to onset, is {_plain(fit.serial_interval)}{unit}."
        )
    return [" ".join(doubts), *lines] if (doubts := _doubts(fit)) else lines


def assumed(fit: ChainFit) -> str:
    """Return what the estimates take for granted."""
    if fit.dates:
        sentences = [f"This assumes that every onset up to {fit.dates.until} is in the records."]
    elif fit.growing:
        sentences = ["This assumes that the chains have ended, but for those given as growing."]
    else:
        sentences = ["This assumes that the chains have ended; if some still grow, R is higher."]
    if fit.linked is None:
        sentences.append("Any transmissions that do not show as links would raise R.")
    elif fit.imported and fit.linked < 1:
        sentences.append(
            f"Apart from {counted(fit.imported, 'imported case')}, those with no known infector "
            f"are taken as infected here, so that {fit.linked:.0%} of transmissions show as links."
        )
    elif fit.linked < 1:
        sentences.append(f"A transmission shows as a link with a chance of {fit.linked:.0%}.")
    if fit.observed < 1:
        sentences.append(f"A case is found with a chance of {fit.observed:.0%}.")
    if fit.smallest > 1:
        kind = "Single cases" if fit.smallest == 2 else f"Chains of under {fit.smallest} cases"
        implied = f": the fit implies about {float(f'{fit.unrecorded:.2g}'):,.0f} of them"
        sentences.append(f"{kind} are taken as not recorded{implied if fit.unrecorded else ''}.")
    return " ".join(sentences)


def _plain(interval: Interval) -> str:
    value, low, high = (f"{x:.2f}" if x >= 0.1 else f"{x:.2g}" for x in interval)
    return f"{value} ({low} to {high})".replace("inf", "infinity")


def _doubts(fit: ChainFit) -> list[str]:
    sentences = []
    if fit.is_arithmetic:
        sentences.append(
            f"An R near 1 is arithmetic here, and no finding: one chain holds {fit.largest:,} of "
            f"the {fit.cases:,} cases, and each of those but the first was infected once, however "
            "fast the disease spread."
        )
    if fit.early_and_late:
        early, late = fit.early_and_late
        cause = "R has changed over time, and the figure below is an average"
        if not fit.dates:
            cause = "The outbreak may still be growing, or it slowed down, so R may be far too low"
        sentences.append(f"{cause}: early cases infected {early:.2g} each, later ones {late:.2g}.")
    if sentences and not fit.dates:
        sentences.append("A line list with onset dates would tell more.")
    return sentences


def _why_no_r(fit: ChainFit) -> str:
    if fit.largest == 1:
        cause, remedy = "no case is linked to another", "More cases, or who infected whom,"
    elif fit.dates and fit.R.low > 0:
        cause = "the records are too short to show how long a case takes to infect others"
        remedy = "Longer records"
    elif fit.smallest > 1:
        cause = f"no chain of under {fit.smallest} cases is listed, and they may be most of all"
        remedy = "The number of those small chains"
        if fit.method == "sizes":
            remedy += ", or a line list that says who infected whom,"
    else:
        cause, remedy = "too few cases have had the time to infect others", "Longer records"
    return f"R cannot be estimated: {cause}. {remedy} would help."


def remarks(fit: ChainFit) -> list[str]:
    """Return a sentence for each part of the data that was not used as it stands."""
    if fit.dates is None:
        return list(fit.notes)
    counts = {
        "Cases with no onset, which count only as infected": fit.dates.missing,
        "Onsets so far from a linked case's that they count as mistyped": fit.dates.mistyped,
        "Onsets before the infector's": fit.dates.backwards,
        "Later cases, which were left out": fit.dates.later,
    }
    return [f"{what}: {count:,}." for what, count in counts.items() if count] + list(fit.notes)
