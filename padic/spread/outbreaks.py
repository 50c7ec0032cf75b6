"""What keeping the groups apart would do to an outbreak, in a table and in plain words."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from padic.checks import (
    check_float,
    check_int,
    check_option,
    check_positive,
    check_seed,
    one_or_many,
)
from padic.engine.pool import Pool
from padic.network import vertex_index, with_any_distances
from padic.shown import Block, Result, counted
from padic.spread.contacts import Parting, contact_weights, partings, rates_for
from padic.spread.measures import AS_IT_IS, Study, Table

MOST_DRAWS, FEWEST_DRAWS, PEOPLE_DRAWN = 20_000, 200, 2 * 10**7  # By default, for each row.
MAX_RATES, MAX_FIGURES = 1000, 10**8  # The values of R, and those times the draws and the rows.
PILOT_SHARE = 10  # A pilot has this part of the draws, and so has the figure's curve.
CURVE_POINTS, CURVE_REACH = 30, 4.0
PILOT, CURVE = 1, 2  # The purposes of their keys.
MARGIN = 0.05  # A level beats an even cut if it leaves this share fewer, beyond two errors.
LIMITS = (
    "The model gives everyone the same infectious period, ignores the order of contacts in time, "
    "and takes it that lost contacts are not made up elsewhere."
)


@dataclass(frozen=True, repr=False, eq=False)
class Outbreaks(Result):
    """The answer of `simulate_outbreaks`.

    Attributes
    ----------
    R : float
        The value that the sentences are about: the middle one, if there are several.
    removals : pandas.DataFrame
        What taking a few people out of all contact would do, for each R: those who join the groups
        most, the best connected, and people at random. It is empty without groups.
    """

    R: float
    removals: pd.DataFrame
    _study: Study
    _table: Table
    _chosen: int  # The position of the level that a pilot picked.
    _workers: int | None

    @property
    def seed(self) -> int:
        """The seed that repeats this result."""
        return self._study.seed

    @property
    def rate(self) -> float:
        """The b for `R`: a link of weight w transmits with chance 1 - exp(-b w)."""
        return float(self._study.rates[self._study.Rs == self.R][0])

    @property
    def best(self) -> str | None:
        """The level that prevents most for its cost at `R`, or None if none beats an even cut."""
        rows = self._rows[1:]
        if rows.empty or not _beats_even(rows).iloc[self._chosen]:
            return None
        return str(rows["measure"].iloc[self._chosen])

    @property
    def ungrouped(self) -> dict[str, int]:
        """How many people are in no group at each level. They keep their contacts."""
        return {x.name: int(np.sum(x.groups < 0)) for x in self._study.partings}

    def to_frame(self) -> pd.DataFrame:
        """Return, for each R, a row for the network as it is and one for each level kept apart.

        Returns
        -------
        pandas.DataFrame
            `R`; the `measure`; `contact_lost`, as a share of all weight; the outbreak's
            `mean_size`; the chance that it is `large`, with a quarter of all people or more; and
            `mean_size_if_even`, had every link lost that share. Each simulated figure has a
            `_stderr`.
        """
        return self._table.frame.copy()

    @cached_property
    def sizes(self) -> pd.DataFrame:
        """The chance of each size of an outbreak, with a column for each row of `to_frame`.

        A column's name is its measure or, with several values of R, the pair of both. A chance p
        from N draws has a standard error of at most the root of p / N.
        """
        if len(self._study.Rs) == 1:
            return self.sizes_at(self.R)
        return pd.concat({R: self.sizes_at(R) for R in self._study.Rs}, axis=1, names=["R"])

    def sizes_at(self, R: float) -> pd.DataFrame:
        """Return the columns of `sizes` for one value of R.

        Parameters
        ----------
        R : float
            One of those that were simulated.

        Returns
        -------
        pandas.DataFrame
            A row for each size, and a column for each measure.
        """
        (frame, sources), n = self._table, self._study.n
        if (names := frame["measure"][frame["R"] == R]).empty:
            raise ValueError(f"R = {R!r} was not simulated; these were: {self._study.Rs.tolist()}")
        laws = {name: sources[row][0].law(sources[row][1], n) for row, name in names.items()}
        return pd.DataFrame(laws, pd.RangeIndex(1, n + 1, name="size")).rename_axis(
            columns="measure"
        )

    @cached_property
    def curve(self) -> pd.DataFrame:
        """`to_frame` over a range of R. Unless that was asked for, it is simulated on first use."""
        study = self._study
        if len(study.Rs) > 3:
            return self.to_frame()
        reachable = (study.Rs[-1] + 2 * np.count_nonzero(study.weights) / study.n) / 2
        top = min(max(CURVE_REACH, 1.5 * study.Rs[-1]), reachable)
        Rs = np.linspace(0, top, CURVE_POINTS + 1)[1:]
        return study.afresh(CURVE, _few(study), Rs).by_level(Pool(self._workers)).frame

    def bridges(self, level: str | None = None) -> pd.DataFrame:
        """Rank the people by their contact with other groups.

        Parameters
        ----------
        level : str, optional
            A `measure` of `to_frame`; by default the level behind `removals`.

        Returns
        -------
        pandas.DataFrame
            Each person's `group`, the `crossing` weight, and the weight of all their `contact`.
        """
        study, parting = self._study, self._parting(level)
        names = np.fromiter([*parting.labels, None], object)[parting.groups]
        crossing = study.contact(parting.crosses(study.network.ends))
        columns = {"group": names, "crossing": crossing, "contact": study.contact(np.True_)}
        table = pd.DataFrame(columns, vertex_index(study.network.labels))
        return table.sort_values("crossing", ascending=False, kind="stable")

    def pairs(self, level: str | None = None) -> pd.DataFrame:
        """Rank the pairs of groups by the contact between them.

        Parameters
        ----------
        level : str, optional
            As in `bridges`.

        Returns
        -------
        pandas.DataFrame
            The two groups, their `links`, the `crossing` weight, and its `share` of all crossing.
        """
        study, parting = self._study, self._parting(level)
        crosses, names = parting.crosses(study.network.ends), np.fromiter(parting.labels, object)
        one, other = np.sort(parting.groups[study.network.ends[:, crosses]], axis=0)
        sums = pd.Series(study.weights[crosses]).groupby([one, other]).agg(["size", "sum"])
        first, second = (names[sums.index.get_level_values(end)] for end in (0, 1))
        links, weights = sums["size"].to_numpy(), sums["sum"].to_numpy()
        table = pd.DataFrame({"one": first, "other": second, "links": links, "crossing": weights})
        table["share"] = table["crossing"] / weights.sum()
        return table.sort_values("crossing", ascending=False, kind="stable", ignore_index=True)

    def _parting(self, level: str | None) -> Parting:
        levels = {parting.name: parting for parting in self._study.partings}
        if not levels:
            raise ValueError("there are no groups to join; give simulate_outbreaks some as groups=")
        if level is None:
            return self._study.partings[self._chosen]
        return levels[check_option("level", level, tuple(levels))]

    @property
    def parameters(self) -> dict[str, Any]:
        """What was asked, as plain values."""
        study = self._study
        asked = {"remaining": study.remaining, "realizations": study.realizations}
        return {"R": study.Rs.tolist(), "people": study.n} | asked

    @property
    def _rows(self) -> pd.DataFrame:
        return self._table.frame[self._table.frame["R"] == self.R]

    def _blocks(self) -> list[Block]:
        study, whole = self._study, self._rows.iloc[0]
        as_it_is = (
            f"As it is, with R = {self.R:.3g}, one case leads to {_size(whole)} among "
            f"{study.n:,} people on average. The chance that a quarter of them fall ill is "
            f"{_percent(whole)}."
        )
        notes = [LIMITS, "Each ± is the simulation's own error."]
        if study.network.values is None:
            notes.append("The links have no weights, so all count alike.")
        elif lacking := np.isnan(study.network.values).sum():
            notes.append(f"Links with no weight, which got the median one: {lacking:,}.")
        if not study.partings:
            return [as_it_is, "There are no groups to keep apart.", " ".join(notes)]
        for name, count in self.ungrouped.items():
            if count:
                notes.append(f"In no group of {name!r}, and keeping all contacts: {count:,}.")
        people = [self._people()] if len(self.removals) else []
        return [self._finding(), as_it_is, self._shown(), *people, " ".join(notes)]

    def _finding(self) -> str:
        whole, row = self._rows.iloc[0], self._rows.iloc[1 + self._chosen]
        if self.best is None:
            return "Keeping the groups apart does no better than cutting all contacts evenly."
        groups = counted(len(self._parting(None).labels), "group")
        how = f"Keeping the {groups} of {self.best!r} apart"
        if self._study.remaining:
            how += f", but for {100 * self._study.remaining:.3g}% of their contact,"
        if len(self._study.partings) > 1:
            how += " gives the most for its cost. It"
        return (
            f"{how} costs {100 * row['contact_lost']:.2g}% of all contact, and cuts the mean "
            f"outbreak from {_size(whole)} to {_size(row)}. The same loss, spread evenly, leaves "
            f"{_size(row, 'mean_size_if_even')}."
        )

    def _shown(self) -> pd.DataFrame:
        rows = [
            (
                x["measure"],
                f"{x['contact_lost']:.1%}",
                _size(x),
                _percent(x),
                _size(x, "mean_size_if_even"),
            )
            for _, x in self._rows.iterrows()
        ]
        headings = ["Kept apart", "Contact lost", "Mean size", "Large", "Mean size if cut evenly"]
        return pd.DataFrame(rows, columns=headings).replace(AS_IT_IS, "nothing")

    def _people(self) -> str:
        bridges, hubs, anyone = (
            x for _, x in self.removals[self.removals["R"] == self.R].iterrows()
        )
        who = "the person" if bridges["people"] == 1 else f"the {bridges['people']:,} people"
        return (
            f"Taking out {who} with most contact across the groups of "
            f"{self._parting(None).name!r} leaves a mean of {_size(bridges)}. As many of the best "
            f"connected leave {_size(hubs)}, and as many at random {_size(anyone)}."
        )


def simulate_outbreaks(
    graph: Any,
    R: float | Iterable[float] = 2.0,
    *,
    groups: Any = None,
    remaining: float = 0.0,
    people: int = 5,
    weight: str | None = "weight",
    realizations: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Outbreaks:
    """Say how large an outbreak would get, and what keeping the groups apart would do.

    A link of weight w transmits with chance 1 - exp(-b w), where b is such that a first case,
    picked at random, infects R others on average. With a fixed infectious period, an SIR outbreak
    is then that case's component among the links that transmit.

    Parameters
    ----------
    graph : networkx.Graph or scipy sparse matrix
        Contacts, with up to ten million links. Their weights must be amounts, such as seconds:
        here twice the weight is twice the exposure.
    R : float or list of float
        Above 0, and below the mean number of contacts. Several values cost one pass.
    groups : Groups, GroupFit, Clusters, str, list of str, mapping or DataFrame, optional
        Found groups, a mapping from people to groups, or columns as in `fit_groups`. Someone who is
        in no group keeps every contact.
    remaining : float
        The share of the contact between groups that stays when they are kept apart.
    people : int
        How many are taken out in `removals`; 0 skips that.
    weight : str or None
        The edge attribute that holds the weights, or None to let all links count alike.
    realizations : int, optional
        The draws for each row: by default 20,000, and fewer past 1,000 people. Each gives the
        outbreak of every first case.
    seed : int, optional
        The same seed gives the same result, on any workers. By default it is fresh.
    workers : int, optional
        The number of threads; by default one for each usable CPU.
    executor : concurrent.futures.Executor, optional
        Where to simulate instead, such as a Dask client's `get_executor()`.

    Returns
    -------
    Outbreaks
        A table of the measures, the law of `sizes`, the `best` level, and who joins the groups. A
        pilot picks that level, so all figures come from fresh draws.

    Raises
    ------
    ValueError
        If the links are no contacts, a weight is negative or no finite number, or the network
        cannot reach R.

    Examples
    --------
    >>> import networkx as nx
    >>> rooms = nx.ring_of_cliques(4, 10)
    >>> simulate_outbreaks(rooms, 4, groups={v: v // 10 for v in rooms}, seed=1).best
    'group'
    """
    Rs = np.unique([check_positive("R", each) for each in one_or_many(R)])
    check_int("the number of values of R", len(Rs), 1, MAX_RATES)
    remaining, people = check_float("remaining", remaining, 0, 1), check_int("people", people)
    network, pool = with_any_distances(graph, weight), Pool(workers, executor)
    weights, n = contact_weights(network), len(network.labels)
    rates, levels = rates_for(Rs, weights, n), partings(network, groups)
    if realizations is None:
        realizations = int(np.clip(PEOPLE_DRAWN // n, FEWEST_DRAWS, MOST_DRAWS))
    most = MAX_FIGURES // (len(Rs) * (1 + 2 * len(levels)))
    realizations = check_int("realizations", realizations, 2, most)
    study = Study(network, weights, Rs, rates, levels, remaining, realizations, check_seed(seed))
    middle = Rs[(len(Rs) - 1) // 2]
    chosen = _most_for_its_cost(study, middle, pool) if len(levels) > 1 else 0
    removals = pd.DataFrame()
    if levels and people:
        removals = study.without_people(levels[chosen], min(people, n // 2), pool)
    return Outbreaks(float(middle), removals, study, study.by_level(pool), chosen, workers)


def _most_for_its_cost(study: Study, R: float, pool: Pool) -> int:
    """Of the levels that beat an even cut, or else the one that comes nearest to that."""
    frame = study.afresh(PILOT, _few(study), np.array([R])).by_level(pool).frame
    rows = frame[1:]
    if not (beats := _beats_even(rows)).any():
        return int((rows["mean_size"] / rows["mean_size_if_even"]).argmin())
    prevented = frame["mean_size"][0] - rows["mean_size"]
    return int((prevented / rows["contact_lost"]).where(beats).argmax())


def _beats_even(rows: pd.DataFrame) -> pd.Series:
    error = np.hypot(rows["mean_size_stderr"], rows["mean_size_if_even_stderr"])
    return rows["mean_size"] + 2 * error < (1 - MARGIN) * rows["mean_size_if_even"]


def _few(study: Study) -> int:
    return max(study.realizations // PILOT_SHARE, min(study.realizations, FEWEST_DRAWS // 4))


def _size(row: pd.Series, column: str = "mean_size") -> str:
    return _rounded(row[column], row[f"{column}_stderr"])


def _percent(row: pd.Series) -> str:
    return f"{_rounded(100 * row['large'], 100 * row['large_stderr'])}%"


def _rounded(value: float, error: float) -> str:
    places = 0 if error >= 1 else 1
    return f"{value:,.{places}f} ± {max(error, 0.1):,.{places}f}"
