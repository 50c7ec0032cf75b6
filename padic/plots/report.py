"""An inquiry as HTML and figures, for the form and its report. Users' text stays text."""

import base64
from html import escape
from importlib.metadata import version
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from padic.groups.given import GroupFit
from padic.inquiry import Answer, Inquiry
from padic.io.words import column_name
from padic.plots.components import against_cut, largest
from padic.plots.groups import matrix, treemap
from padic.plots.style import figure, png
from padic.shown import Block, as_html

METHODS = (
    "The data were analysed with padic {version} (seed {seed}). A cluster is a connected component "
    "of the undirected graph. Chance was tested by Monte Carlo simulation against each ordinary "
    "explanation that suits the data: {explanations}. The p-value is the largest over these, and "
    "chance is rejected at 0.05. Any R and k are maximum-likelihood estimates for a negative "
    "binomial branching process, with 95% profile intervals. Any found groups minimise the "
    "description length of a nested, degree-corrected block model, in which any weights count by "
    "their ranks; where rewirings leave chance "
    "open, saving b bits puts the p-value below 2^-b, and no bound under 0.001 is claimed. Any "
    "given groups were tested by permutation, each level given the finer ones and their "
    "activity. The hierarchical "
    "model is the p-adic random graph of Hua & Hovestadt (2021)."
)
ROWS, COLUMNS, CELL_LENGTH, SIZES = 5, 12, 40, 10  # What the preview shows at most.
_SIDE_BY_SIDE = "display:grid;grid-template-columns:repeat(auto-fit,minmax(20em,1fr));gap:0 2em"
_PAGE = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Chance, or groups?</title>
<style>body {{ font: 16px/1.5 sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }}
td, th {{ padding: 0 .6em }}</style><h1>Chance, or groups?</h1>{}</html>"""


def preview(inquiry: Inquiry, understood: bool) -> str:
    """Return the file's first rows and, if it was `understood`, what was made of them.

    This is for the form alone: the rows may hold patients' details, which no report may carry.
    """
    table, parts = inquiry.listed[0].table, []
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
        lines.append("A vertex is a member, and an edge is a link.")
    else:
        lines = [f"Members: {inquiry.seen.n:,}."]
    shown = ", ".join(f"{size:,}" for size in sizes[:SIZES])
    if len(sizes) > SIZES:
        shown += " and more"
    lines.insert(1, f"Clusters: {len(sizes):,}, of sizes {shown}.")
    return "<h4>What was read</h4>" + _text("\n".join(lines))


def the_answer(answer: Answer) -> str:
    """Return the verdict, the found groups and the tests of given ones, with their pictures."""
    result, parts = answer.result, ["<h3>The answer</h3>"]
    parts.append(result._repr_html_())
    given = [name for columns in answer.fits for name in columns]
    if result.groups:
        fig, axes = figure(2, height=4)
        treemap(axes[0], result.groups, given[-1] if given else None)
        matrix(axes[1], result.groups)
        caption = "Left: each circle is a group that was found, and each dot a member. Right: each "
        parts.append(_image(fig, caption + "dot is a link, and the members are sorted by group."))
    elif len(result.seen.sizes) > 1:
        fig, ax = figure(width=6, height=2.5)
        largest(ax, result.seen.sizes)
        parts.append(_image(fig, "The largest clusters, up to twenty."))
    if len(result.seen.labels) and not given:
        parts.append(_text("If you know groups, such as households, add a file of people."))
    for columns, fit in answer.fits.items():
        parts.append(f"<h3>Do your groups matter? {escape(', '.join(columns))}</h3>")
        parts.append(_text(f"Not tested: {fit}.") if isinstance(fit, str) else _given(fit))
    return "".join(parts)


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


def report(inquiry: Inquiry, answer: Answer, shown: str) -> str:
    """Return a page that needs no other file, around `the_answer` as it was `shown`."""
    parts = [shown, "<h3>The data</h3>", _what_was_read(inquiry)]
    if answer.clusters:
        fig = clusters_at(answer.clusters, answer.cut, "max_distance" in inquiry.answers)
        parts.append(
            _image(fig, "How the clusters change with the cut. The line marks the one tested.")
        )
    names = "; ".join(null.wording for null in answer.result.nulls) or "none"
    methods = METHODS.format(
        version=version("padic-networks"), seed=inquiry.seed, explanations=names
    )
    parts += ["<h3>Methods</h3>", _text(methods), "<h3>The same in Python</h3>"]
    parts.append(f'<pre style="white-space:pre-wrap">{escape(inquiry.code(answer))}</pre>')
    return _PAGE.format("".join(parts))


def _text(block: Block) -> str:
    return as_html([block], answer_first=False)


def _image(fig: Figure, caption: str) -> str:
    data = base64.b64encode(png(fig)).decode()
    plt.close(fig)
    image = f'<img alt="{caption}" style="max-width:100%" src="data:image/png;base64,{data}">'
    return image + _text(caption)
