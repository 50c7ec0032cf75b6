"""What the form computes for an inquiry, and a program that repeats it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from padic.groups.clusters import Clusters
from padic.groups.given import GroupFit, fit_groups
from padic.groups.single_linkage import Forest
from padic.inference.assess import Assessment, assess
from padic.inquiry import Inquiry, cause_of
from padic.io.network import Listing
from padic.spread.outbreaks import Outbreaks, simulate_outbreaks

CUTS = 40  # The stops of the slider.


class Answer(NamedTuple):
    """The verdict and all that goes with it. A text in place of a result says why there is none."""

    result: Assessment
    fits: dict[tuple[str, ...], GroupFit | str]  # Of given groups, by their columns.
    clusters: Clusters | None
    outbreaks: Outbreaks | str | None
    sizes_by_cut: dict[float, Any]
    cut: Any  # The cut that was tested: the user's, or else the lowest.

    def to_frame(self) -> pd.DataFrame:
        """Return the verdict's table, with the main figures of the other results as columns."""
        result, figures = self.result, dict[str, Any]()
        figures |= {"members": result.seen.n, "largest_cluster": result.seen.sizes[0]}
        if result.seen.evidence != "largest sizes":
            figures["clusters"] = sum(size > 1 for size in result.seen.sizes)
        if result.groups:
            figures["groups"] = int(result.groups.levels[-1].max())
        if isinstance(self.outbreaks, Outbreaks):
            whole, *levels = self.outbreaks.to_frame().to_dict("records")
            best: dict[str, Any] = next(
                (x for x in levels if x["measure"] == self.outbreaks.best), {}
            )
            figures |= {"R_assumed": whole["R"], "best_level": best.get("measure", "none")}
            figures |= {"contact_lost": best.get("contact_lost")}
            sources = {
                "mean_size": (whole, "mean_size"),
                "mean_size_if_apart": (best, "mean_size"),
                "mean_size_if_even": (best, "mean_size_if_even"),
            }
            for name, (row, column) in sources.items():
                figures |= {name: row.get(column), f"{name}_stderr": row.get(f"{column}_stderr")}
        frame = result.to_frame().assign(**figures)
        frame.attrs = {"seed": result.seed, "parameters": result.parameters}
        return frame


def answer_to(inquiry: Inquiry) -> Answer:
    """Run every test. It can be stopped, and so is not refused for its cost."""
    result, columns = assess(inquiry.seen, seed=inquiry.seed, force=True), inquiry.groups
    fits = {columns: _fit(inquiry, columns)} if columns else {}
    if len(columns) > 1 and isinstance(fits[columns], str):  # They cross.
        fits = {(name,): _fit(inquiry, (name,)) for name in columns}
    sizes_by_cut = _sizes_by_cut(inquiry)
    cut = min(sizes_by_cut, default=None) if inquiry.cut is None else inquiry.cut
    has_several = len(result.seen.sizes) > 1 or inquiry.edge_kind == "distances"
    clusters = inquiry.clusters if has_several else None
    answer = Answer(result, fits, clusters, None, sizes_by_cut, cut)
    return answer._replace(outbreaks=_outbreaks(inquiry, answer))


def _fit(inquiry: Inquiry, columns: tuple[str, ...]) -> GroupFit | str:
    try:
        return fit_groups(inquiry.used_graph, columns, seed=inquiry.seed)
    except ValueError as error:
        return cause_of(error)


def _parted_by(answer: Answer) -> tuple[str, ...] | None:
    """The user's own groups are what they could keep apart, so those come before found ones."""
    return next((names for names, fit in answer.fits.items() if isinstance(fit, GroupFit)), None)


def _outbreaks(inquiry: Inquiry, answer: Answer) -> Outbreaks | str | None:
    groups = _parted_by(answer) or answer.result.groups
    if not groups or answer.result.seen.edge_kind != "contacts":
        return None
    if _are_scores(inquiry) and "R" not in inquiry.answers:
        return None
    try:
        return simulate_outbreaks(inquiry.used_graph, inquiry.R, groups=groups, seed=inquiry.seed)
    except ValueError as error:
        return cause_of(error)


def _are_scores(inquiry: Inquiry) -> bool:
    """Numbers headed as scores, or fractions, say how sure a link is: as between proteins."""
    _, listing = inquiry.listing
    if not isinstance(listing, Listing) or (weights := listing.merged.weights) is None:
        return False
    is_fraction = np.fmin.reduce(weights) < 1 >= np.fmax.reduce(weights)
    return listing.reading.is_score or bool(is_fraction and not listing.reading.is_amount)


def _sizes_by_cut(inquiry: Inquiry) -> dict[float, Any]:
    """The sizes of the clusters at some cuts, and at the user's own."""
    _, listing = inquiry.listing
    if not isinstance(listing, Listing) or listing.merged.weights is None:
        return {}
    reading, links = listing.reading, listing.merged
    known, sign = np.isfinite(links.weights), 1 if reading.of_distance else -1
    lengths = -reading.closeness(links.weights[known])
    if len(ordered := np.sort(lengths)) == 0 or ordered[0] == ordered[-1]:
        return {}
    # Clusters join while few pairs are linked, so the cuts crowd at the close end.
    ranks = np.geomspace(1, len(ordered), CUTS).round().astype(int) - 1
    cuts = {*(sign * ordered[ranks] + 0.0).tolist(), inquiry.cut} - {None}
    forest = Forest.of(len(links.labels), links.pairs[known].T, lengths)
    return {cut: forest.sizes(sign * cut) for cut in sorted(cuts)}


def program(inquiry: Inquiry, answer: Answer) -> str:
    """Return a program that repeats the answer, beside the user's files."""
    seen, seed = inquiry.seen, f"seed={inquiry.seed}"
    data = (
        _reading(inquiry) if inquiry.links else f"padic.Observation({seen.n}, {list(seen.sizes)})"
    )
    smallest = f"smallest={seen.smallest}, " if "smallest" in inquiry.answers else ""
    lines = ["import padic", "", f"data = {data}"]
    lines += [f"result = padic.assess(data, {smallest}{seed}, force=True)", "print(result)"]
    for columns in (names for names, fit in answer.fits.items() if not isinstance(fit, str)):
        lines.append(f"print(padic.fit_groups(data, {list(columns)!r}, {seed}))")
    if answer.clusters and answer.clusters.cuts:
        wider = "data" if inquiry.for_addresses is inquiry else _reading(inquiry.for_addresses)
        previous = f", previous={file.name!r}" if (file := inquiry.used("previous")) else ""
        lines.append(f"print(padic.find_clusters({wider}, {list(answer.clusters.cuts)}{previous}))")
    if isinstance(answer.outbreaks, Outbreaks):
        groups = repr(list(names)) if (names := _parted_by(answer)) else "result.groups"
        lines.append(
            f"print(padic.simulate_outbreaks(data, {answer.outbreaks.R}, groups={groups}, {seed}))"
        )
    return "\n".join(lines)


def _reading(inquiry: Inquiry) -> str:
    assert inquiry.links is not None
    options = inquiry.options
    if people := inquiry.used("people"):
        options["nodes"] = people.name
    arguments = [repr(inquiry.links.name), *(f"{name}={x!r}" for name, x in options.items())]
    return f"padic.read_network({', '.join(arguments)})"
