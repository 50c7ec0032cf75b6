"""An inquiry as HTML and figures, for the form and its report. Users' text stays text."""

import base64
import datetime
import textwrap
from html import escape
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from padic.answer import Answer, program
from padic.groups.clusters import Clusters
from padic.groups.given import GroupFit
from padic.inquiry import Inquiry
from padic.io.words import column_name
from padic.plots.components import against_cut, largest
from padic.plots.explanations import methods
from padic.plots.groups import matrix, treemap
from padic.plots.results import draw
from padic.plots.style import figure, png
from padic.shown import Block, as_html
from padic.spread.outbreaks import Outbreaks

LISTED, MEMBERS_LENGTH = 25, 400  # Of each level's groups, and of the text of each one's members.
DRAWN = 5000  # With more members, a tree-map of clusters takes seconds and shows nothing.
ROWS, COLUMNS, CELL_LENGTH, SIZES = 5, 12, 40, 10  # What the preview shows at most.
_SIDE_BY_SIDE = "display:grid;grid-template-columns:repeat(auto-fit,minmax(20em,1fr));gap:0 2em"
_PAGE = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Chance, or groups?</title>
<style>body {{ font: 16px/1.5 sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }}
td, th {{ padding: 0 .6em; text-align: left }}</style><h1>Chance, or groups?</h1>{}</html>"""


class Part(NamedTuple):
    """Some HTML of the answer, and what the report has in its place if it names members."""

    shown: str
    sent: str | None = None


def preview(inquiry: Inquiry, understood: bool) -> str:
    """Return the file's first rows and, if it was `understood`, what was made of them.

    This is for the form alone: the rows may hold patients' details, which no report may carry.
    """
    table, parts = inquiry.listing[0], []
    if not table.empty:
        rows = (
            table.iloc[:ROWS, :COLUMNS]
            .rename(columns=column_name)
            .map(lambda cell: cell[:CELL_LENGTH])
        )
        parts.append(f"<h4>The file's first rows</h4>{_text(rows)}")
    if understood:
        parts.append(_what_was_read(inquiry))
    boxes = "".join(f"<div>{part}</div>" for part in parts)
    return f'<div style="{_SIDE_BY_SIDE}">{boxes}</div>'


def _what_was_read(inquiry: Inquiry) -> str:
    sizes = inquiry.seen.sizes
    if inquiry.graph:
        lines = inquiry.graph.graph["report"].splitlines()
        lines += [
            f"The file {getattr(inquiry, name).name!r} was not used." for name in inquiry.set_aside
        ]
        lines.append("A vertex is a member, and an edge is a link.")
    else:
        lines = [f"Members: {inquiry.seen.n:,}."]
    shown = ", ".join(f"{size:,}" for size in sizes[:SIZES])
    if len(sizes) > SIZES:
        shown += " and more"
    lines.insert(1, f"Clusters: {len(sizes):,}, of sizes {shown}.")
    return "<h4>What was read</h4>" + _text("\n".join(lines))


def the_answer(answer: Answer) -> list[Part]:
    """Return the verdict, who belongs together, the tests of given groups, and the outbreaks."""
    result = answer.result
    parts = [Part("<h3>The answer</h3>" + result._repr_html_())]
    given = [name for columns in answer.fits for name in columns]
    if result.groups:
        fig, axes = figure(2, height=4)
        treemap(axes[0], result.groups, given[-1] if given else None)
        matrix(axes[1], result.groups)
        caption = "Left: each circle is a group that was found, and each dot a member. Right: each "
        picture = _image(fig, caption + "dot is a link, and the members are sorted by group.")
        parts += [Part(f"<h3>Who is in which group</h3>{picture}"), _who(result.groups.table())]
    elif answer.clusters:
        parts += _clusters(answer.clusters)
    elif len(result.seen.sizes) > 1:
        fig, ax = figure(width=6, height=2.5)
        largest(ax, result.seen.sizes)
        parts.append(Part(_image(fig, "The largest clusters, up to twenty.")))
    for columns, fit in answer.fits.items():
        heading = f"<h3>Do the given groups matter? {escape(', '.join(columns))}</h3>"
        parts.append(
            Part(heading + (_text(f"Not tested: {fit}.") if isinstance(fit, str) else _given(fit)))
        )
    if answer.outbreaks is not None:
        parts.append(Part(_outbreaks(answer.outbreaks)))
    if len(result.seen.labels) and not given:
        parts.append(
            Part(_text("If you know groups, such as households, add a file of people."), "")
        )
    return parts


def _clusters(clusters: Clusters) -> list[Part]:
    fig, (left, right) = figure(2, height=3.6)
    table = clusters.table()
    is_drawn = len(clusters.network.labels) <= DRAWN
    if is_drawn:
        treemap(left, clusters)
    left.set_visible(is_drawn)
    largest(right, table["size"][table["level"] == 1].sort_values(ascending=False).to_numpy())
    caption = "Each circle is a cluster, and each dot a member. " if is_drawn else ""
    picture = _image(fig, caption + "The bars are the largest clusters, up to twenty.")
    summary = as_html(clusters._blocks()[1:], answer_first=False) if clusters.cuts else ""
    parts = [
        Part(f"<h3>Who is in which cluster</h3>{summary}{picture}"),
        _who(table[table["size"] > 1]),
    ]
    if len(clusters.cuts) > 1:
        addresses = (
            clusters.to_frame()["address"].reset_index().set_axis(["Member", "Address"], axis=1)
        )
        note = "An address is a member's cluster at each cut. The download has everyone's."
        parts.append(Part(_text(note) + _text(addresses[:LISTED]), ""))
    return parts


def _who(table: pd.DataFrame) -> Part:
    """The largest groups of the coarsest and the finest level, whose numbers the picture has."""
    if table.empty:
        return Part("")
    levels = table[table["level"].isin([1, table["level"].max()])].reset_index()
    rows = levels.sort_values("size", ascending=False, kind="stable").groupby("level").head(LISTED)
    rows = rows.sort_index().rename(columns={"group": "number", "cluster": "number"})
    depth = "cut" if "cut" in rows else "level"
    columns = [depth, "number", "size"] if table["level"].max() > 1 else ["number", "size"]
    sent = rows[columns].rename(columns=str.capitalize)
    members = [
        textwrap.shorten(x[: 2 * MEMBERS_LENGTH], MEMBERS_LENGTH, placeholder=" and more")
        for x in rows["members"]
    ]
    more = (
        _text(f"These are the {len(rows)} largest of {len(levels):,}.")
        if len(rows) < len(levels)
        else ""
    )
    return Part(_text(sent.assign(Members=members)) + more, _text(sent) + more)


def _outbreaks(outbreaks: Outbreaks | str) -> str:
    heading = "<h3>What keeping the groups apart would do</h3>"
    if isinstance(outbreaks, str):
        return heading + _text(f"Not simulated: {outbreaks}.")
    premise = "This holds if the links are people's contacts, and any weights are their amounts."
    caption = (
        "Left: how likely each size of an outbreak is. Right: its mean size at other values of R."
    )
    return heading + _text(premise) + outbreaks._repr_html_() + _image(draw(outbreaks), caption)


def _given(fit: GroupFit) -> str:
    rows = [
        (x.shared, f"{x.pairs:,}", f"{x.edges:,}", f"{100 * x.probability:.3g}%")
        for x in fit.levels
    ]
    table = pd.DataFrame(rows, columns=["Pairs that share", "Pairs", "Linked", "Share linked"])
    meaning = "The p-value is how often groups drawn by lot gather the links as well as yours do."
    return as_html([fit.verdict, meaning, table, fit.preferences, *fit.notes])


def clusters_at(clusters: dict[float, Any], cut: float, by_distance: bool) -> Figure:
    """Draw the three largest clusters against the cut, and the twenty largest at one cut."""
    fig, (left, right) = figure(2)
    sizes = clusters[cut]
    against_cut(left, clusters, [cut], by_distance)
    largest(right, sizes)
    title = f"At {cut:g}, clusters of two or more: {(sizes > 1).sum():,}"
    right.set(title=title, ylim=left.get_ylim())
    return fig


def report(
    inquiry: Inquiry, answer: Answer, parts: list[Part], columns: dict[str, pd.DataFrame]
) -> str:
    """Return a page that needs no other file, around `the_answer` and the downloads' `columns`."""
    page = [_text(f"Analysed on {datetime.date.today()}.")]
    page += [part.shown if part.sent is None else part.sent for part in parts]
    page += ["<h3>The data</h3>", _what_was_read(inquiry)]
    if answer.sizes_by_cut:
        fig = clusters_at(answer.sizes_by_cut, answer.cut, inquiry.edge_kind == "distances")
        page.append(
            _image(fig, "How the clusters change with the cut. The line marks the one tested.")
        )
    page += ["<h3>Methods</h3>", _text(methods(answer)), "<h3>Appendix</h3>"]
    page += [folded(f"The columns of {name}", _text(table)) for name, table in columns.items()]
    code = f'<pre style="white-space:pre-wrap">{escape(program(inquiry, answer))}</pre>'
    return _PAGE.format("".join([*page, folded("A program that repeats this analysis", code)]))


def folded(title: str, content: str) -> str:
    """Return HTML that opens at a click on its title."""
    return f"<details><summary>{escape(title)}</summary>{content}</details>"


def _text(block: Block) -> str:
    return as_html([block], answer_first=False)


def _image(fig: Figure, caption: str) -> str:
    data = base64.b64encode(png(fig)).decode()
    plt.close(fig)
    image = f'<img alt="{caption}" style="max-width:100%" src="data:image/png;base64,{data}">'
    return image + _text(caption)
