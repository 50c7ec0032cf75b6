"""The reproduction number R and the dispersion k of an outbreak, from what was recorded of it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from padic.checks import check_int, check_positive
from padic.estimates import Interval
from padic.inference.chain_fit import ChainFit
from padic.inference.chain_laws import log_recorded, of_ended, of_growing, of_offspring
from padic.inference.infections import Infections, early_and_late, imported_cases, onset_column
from padic.inference.observation import Observation, as_observation, check_sizes
from padic.inference.onsets import TooFewDates, fit_dated
from padic.inference.profiles import LOG_K, LOG_R, maximise
from padic.network import Array, Network

# With an R that may as well be 0, more unrecorded chains for each recorded one are no estimate.
MOST_UNRECORDED = 100
NEAR_ONE = 0.8  # From this share up, nearly every case has an infector,
FINISHED = 0.9  # and nearly all offspring have shown.
type Found = dict[str, Any]  # Fields of a `ChainFit`.


def fit_chains(
    sizes: Any,
    *,
    onset: str | bool | None = None,
    until: Any = None,
    dayfirst: bool | None = None,
    linked: float | None = None,
    smallest: int | None = None,
    observed: float = 1.0,
    generations: int | Sequence[int | None] | None = None,
    infectious: Iterable[Any] = (),
) -> ChainFit:
    """Estimate R and k from independent chains of transmission, each from one introduction.

    Parameters
    ----------
    sizes : list of int, Observation or graph
        The size of every chain. If a graph says who infected whom, as a line list from
        `read_network` or a directed forest does, the fit uses how many each case infected.
    onset : str or False, optional
        The cases' attribute with their dates of onset or day numbers, or False to use none. By
        default it is one with a standard heading. With dates, the outbreak may still be growing.
    until : date or str, optional
        The last day on which the records are complete; by default the last onset. If the latest
        cases are not all reported yet, give an earlier day, or R comes out too low.
    dayfirst : bool, optional
        Whether 03/04/2020 is in April. It is needed only if no date such as 25/04/2020 shows it.
    linked : float, optional
        The chance that a transmission shows as a link: that the infector is known, or that two
        genomes are within the cut. By default it is unknown, so R is a lower bound, unless a line
        list marks its imported cases; the others are then taken as infected within the outbreak.
    smallest : int, optional
        The smallest chain that would have been recorded. By default that is 1 if a single case is
        listed, and otherwise 2.
    observed : float
        The chance that a case was found. Among sizes, a missed case shrinks its chain. Among
        infections, it breaks its chain.
    generations : int or list, optional
        For sizes of chains that may still grow: how many generations could follow the first case
        so far, which is the time since then over the generation time. Give one number, or one
        for each size of a plain list, with None for a chain from long ago.
    infectious : iterable, optional
        With who infected whom but no dates, the labels of the cases that may still infect others.

    Returns
    -------
    ChainFit
        R, k and any serial interval with their 95% intervals, and what they assume.

    Raises
    ------
    ValueError
        If the data are contacts, or only the largest sizes or fragments of the chains; if a date is
        unclear; or if an option does not match the data.

    Examples
    --------
    >>> mers = fit_chains([1] * 42 + [2] * 7 + [3, 3, 5, 5, 10, 22])
    >>> mers.R, mers.k
    (0.471 (0.289 to 0.8), 0.257 (0.0867 to 1.24))
    """
    seen, found = _outbreak(sizes, smallest), check_positive("observed", observed, 1)
    active, ages = set(infectious), _by_generations(sizes, seen, generations)
    shows, imported = _share_linked(seen, linked, found)
    fields: Found = {}
    has_dates = onset is not False and names_infectors(seen) and not active and generations is None
    if seen.network and has_dates and (column := onset or onset_column(seen.network)) is not None:
        if dayfirst is None:
            dayfirst = seen.reading.get("dayfirst")
        try:
            fields = _by_dates(seen, seen.network, column, until, dayfirst, found)
        except TooFewDates as error:
            if onset or until is not None:
                raise
            fields = {"notes": (f"The dates were not used: {error}.",)}
    elif onset or until is not None:
        raise ValueError(
            "onset= and until= need a line list that says who infected whom, with onset= naming "
            "its column of dates, and no generations= or infectious="
        )
    if "R" not in fields:
        undated = _without_dates(seen, active, ages, found, generations is not None)
        fields = undated | {"notes": fields.get("notes", ()) + undated.get("notes", ())}
    fit = ChainFit(
        **fields,
        chains=len(seen.sizes),
        cases=seen.n,
        largest=seen.sizes[0],
        smallest=seen.smallest,
        observed=found,
        linked=shows,
        imported=imported,
    )
    return _judged(fit)


def _outbreak(sizes: Any, smallest: int | None) -> Observation:
    seen = as_observation(sizes).completed()
    if seen.evidence == "largest sizes":
        raise ValueError(
            f"R and k need the size of every chain, and these hold {sum(seen.sizes):,} of the "
            f"{seen.n:,} cases; if they are all the chains from some size up, pass the plain list "
            "with that size as smallest="
        )
    if not may_be_an_outbreak(seen):
        raise ValueError(
            f"the links are {seen.edge_kind}, which do not say who infected whom, so they have no "
            "R; if they are infections after all, read them with edge_kind='infections'"
        )
    return seen if smallest is None else replace(seen, smallest=smallest)


def may_be_an_outbreak(seen: Observation) -> bool:
    """Tell whether the clusters could be chains of transmission."""
    by_links = seen.has_cycles and seen.edge_kind == "contacts"
    return not by_links and seen.edge_kind != "correlations"


def names_infectors(seen: Observation) -> bool:
    """Tell whether some link says who infected whom."""
    infectors = seen.network.infectors if seen.network else None
    return infectors is not None and bool((infectors >= 0).any())


def _share_linked(seen: Observation, linked: Any, found: float) -> tuple[float | None, int]:
    """The chance that a transmission shows, and the imported cases that it was worked out from."""
    if linked is not None:
        return check_positive("linked", linked, 1), 0
    if seen.network is None or not names_infectors(seen):
        return None, 0
    is_first, marked = Infections.of(seen.network).is_first, imported_cases(seen.network)
    imported = sum(seen.labels[case] in marked for case in np.flatnonzero(is_first).tolist())
    if is_first.sum() in (1, imported):
        return 1.0, imported
    if not imported or found < 1:  # A case whose infector was missed would count twice.
        return None, 0
    return float(np.sum(~is_first) / (seen.n - imported)), imported


def _by_dates(
    seen: Observation, network: Network, column: Any, until: Any, dayfirst: Any, found: float
) -> Found:
    if seen.smallest > 2:
        raise TooFewDates(f"chains of under {seen.smallest} cases are not listed")
    fit = fit_dated(network, column, until, dayfirst, seen.singles_counted)
    return {
        "method": "dates",
        "R": fit.R.times(1 / found),
        "k": fit.k,
        "serial_interval": fit.serial_interval,
        "dates": fit.dates,
        "growing": True,
        "early_and_late": _change(fit.offspring, found * fit.exposures, fit.onsets, fit.k),
        "notes": _several_infectors(network, "each was shared among them"),
        "_counts": {None: Counter(np.rint(fit.offspring).astype(int).tolist())},
        "_exposures": fit.exposures,
    }


def _without_dates(
    seen: Observation, active: set[Any], ages: dict[Any, Counter[int]], found: float, by_sizes: bool
) -> Found:
    by_sizes, least = by_sizes or seen.offspring is None, seen.smallest
    if active and by_sizes:
        raise ValueError(
            "infectious= needs a graph that names one infector for each link, and no "
            "generations=; for sizes, give generations= alone"
        )
    fields: Found = {"growing": bool(active) or set(ages) != {None}}
    if by_sizes:
        fields |= {"method": "sizes", "_counts": ages, "notes": _why_sizes(seen)}
        parts = [
            of_ended(each, least, found) if age is None else of_growing(each, age, least, found)
            for age, each in ages.items()
        ]
    else:
        offspring = _finished_cases(seen, active)
        fields |= {"method": "offspring", "_counts": {None: Counter(offspring)}}
        parts = [of_offspring(offspring, len(seen.sizes), least, found)]
    fields["R"], fields["k"] = maximise(lambda R, k: sum(part(R, k) for part in parts))
    if seen.network and names_infectors(seen) and not fields["growing"]:
        fields["early_and_late"] = _slowing(Infections.of(seen.network), least, found, fields["k"])
    return fields


def _slowing(
    links: Infections, smallest: int, found: float, k: Interval
) -> tuple[float, float] | None:
    """In a growing outbreak that is taken as ended, the last generations seem to infect few."""
    generations = links.generations
    is_free = generations >= smallest - 1  # A chain is listed only if those before infect others.
    exposures = np.full(is_free.sum(), found)
    change = _change(links.offspring[is_free], exposures, generations[is_free], k)
    return change if change and change[0] > change[1] else None


def _change(
    offspring: Array, exposures: Array, order: Array, k: Interval
) -> tuple[float, float] | None:
    return early_and_late(offspring, exposures, order, np.clip(k.value, *np.exp(LOG_K)))


def _why_sizes(seen: Observation) -> tuple[str, ...]:
    if seen.network is None or seen.offspring is not None:
        return ()
    if names_infectors(seen):
        several = _several_infectors(seen.network, "so only the sizes were used")
        return several or ("Some links name no infector, so only the sizes were used.",)
    if seen.edge_kind in ("infections", "contacts") and seen.network.edges:
        return (
            "The links do not say who infected whom. If the file does, read it as a line list.",
        )
    return ()


def _several_infectors(network: Network, consequence: str) -> tuple[str, ...]:
    count = np.sum(np.bincount(Infections.of(network).cases) > 1)
    return (f"Cases with several infectors: {count:,}; {consequence}.",) if count else ()


def _judged(fit: ChainFit) -> ChainFit:
    """Take away the numbers that the data do not hold, and allow for links that do not show."""
    R, k, scale = fit.R, fit.k, 1 / (fit.linked or 1)
    unrecorded = 0.0 if fit.growing else _unrecorded(fit)
    is_a_guess = R.low == 0 and (R.high == math.inf or unrecorded > MOST_UNRECORDED * fit.chains)
    if is_a_guess or R.value in (0, math.inf):
        R, k = R._replace(value=math.nan), k._replace(value=math.nan)
    elif k.value == 0 or (k.low, k.high) == (0, math.inf):
        k = k._replace(value=math.nan)
    has_ended = np.mean(fit._exposures) > FINISHED if fit.dates else not fit.growing
    is_one_chain = 2 * fit.largest > fit.cases and 1 - fit.chains / fit.cases >= NEAR_ONE
    change = fit.early_and_late
    return replace(
        fit,
        R=R.times(scale),
        k=k,
        unrecorded=unrecorded,
        is_arithmetic=bool(has_ended and is_one_chain),
        early_and_late=change and (change[0] * scale, change[1] * scale),
    )


def _unrecorded(fit: ChainFit) -> float:
    """The chains that have a found case, but too few to be listed."""
    R, k = np.clip([fit.R.value, fit.k.value], *np.exp([LOG_R, LOG_K]).T)
    R, found = (R, fit.observed) if fit.method == "sizes" else (R * fit.observed, 1.0)
    any_size, listed = (log_recorded(size, found)(R, k) for size in (1, fit.smallest))
    return fit.chains * math.expm1(any_size - listed)


def _by_generations(sizes: Any, seen: Observation, generations: Any) -> dict[Any, Counter[int]]:
    """Sort the sizes by how long their chains were followed."""
    if np.ndim(generations) == 0:
        ordered, generations = list(seen.sizes), [generations] * len(seen.sizes)
    elif (
        seen.labels
        or isinstance(sizes, Observation)
        or len(ordered := check_sizes(sizes)) != len(generations)
    ):
        raise ValueError("generations must be one number, or one for each size of a plain list")
    found: dict[Any, Counter[int]] = {}
    for size, age in zip(ordered, generations, strict=True):
        age = None if age is None else check_int("generations", age, 1)
        found.setdefault(age, Counter())[size] += 1
    return found


def _finished_cases(seen: Observation, active: set[Any]) -> list[int]:
    """The offspring of the cases that can infect nobody else."""
    if unknown := active.difference(seen.labels):
        raise ValueError(
            f"infectious must hold the labels of cases, such as {seen.labels[0]!r}, and "
            f"{unknown.pop()!r} is none"
        )
    pairs = zip(seen.labels, seen.offspring or (), strict=True)
    return [count for case, count in pairs if case not in active]
