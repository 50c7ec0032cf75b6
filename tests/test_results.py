"""What all results share: an instant table that `export` writes, a display and a figure."""

import io
import pickle

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import padic
from padic import plots
from padic.io import to_bytes
from padic.plots.style import png
from padic.shown import as_html
from tests import oracles

pytestmark = pytest.mark.usefixtures("small_budgets")

CLUB = nx.karate_club_graph()
BLOCKS = nx.ring_of_cliques(4, 8)
NAMES = {"<b>ward</b> $x$": {v: f"$\\nope{v // 8}$" for v in BLOCKS}}
MERS = [1] * 42 + [2] * 7 + [3, 3, 5, 5, 10, 22]
DATED, _ = oracles.dated_outbreak(
    2, 1, lambda rng: rng.gamma(4), np.random.default_rng(1), cases=60
)
RESULTS = {
    "groups in a verdict": lambda: padic.assess(BLOCKS, seed=1),
    "chance": lambda: padic.assess(nx.gnm_random_graph(40, 60, seed=1), seed=1),
    "sizes": lambda: padic.assess([2, 2, 1], seed=1),
    "untestable": lambda: padic.assess([1, 1], seed=1),
    "comparison": lambda: padic.assess(nx.cycle_graph(6), seed=1).compare(),
    "found groups": lambda: padic.find_groups(BLOCKS, seed=1),
    "no groups": lambda: padic.find_groups(nx.empty_graph(3), seed=1),
    "given groups": lambda: padic.fit_groups(BLOCKS, NAMES, seed=1),
    "chains": lambda: padic.fit_chains(MERS),
    "no transmission": lambda: padic.fit_chains([1, 1, 1]),
    "growing chains": lambda: padic.fit_chains([2, 3, 9], generations=[1, 2, None], observed=0.8),
    "offspring": lambda: padic.fit_chains(nx.DiGraph(["ab", "ac", "cd", "ef"])),
    "dates": lambda: padic.fit_chains(DATED),
    "clusters": lambda: padic.find_clusters(
        CLUB, [5, 3], previous=padic.find_clusters(CLUB, [5, 3])
    ),
    "components": lambda: padic.find_clusters(BLOCKS),
    "no clusters": lambda: padic.find_clusters(nx.empty_graph(2), 1),
    "outbreaks": lambda: padic.simulate_outbreaks(BLOCKS, groups=NAMES, seed=1),
    "outbreaks without groups": lambda: padic.simulate_outbreaks(CLUB, [1, 2, 3, 4], seed=1),
    "fit": lambda: padic.fit([5, 3, 1, 1], padic.ER, realizations=100, seed=1),
    "tree": lambda: padic.decompose(CLUB),
    "modular fit": lambda: padic.modular.fit_model(CLUB, seed=1),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_has_a_table_a_display_and_a_figure(kind):
    result = RESULTS[kind]()
    table, written = result.to_frame(), pd.read_csv(io.BytesIO(to_bytes(result, ".csv")))
    index = [name for name in table.index.names if name]
    assert list(written) == [*index, *table, "seed", "parameters", "padic_version"]
    assert len(written) == len(table)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    if kind != "tree":
        assert "<b>" not in result._repr_html_() and "mathjax_ignore" in result._repr_html_()
    fig = plots.draw(result)
    assert png(fig).startswith(b"\x89PNG") and any(ax.has_data() or ax.texts for ax in fig.axes)


def test_a_notebook_shows_a_returned_figure_once(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda data, raw: shown.append(data))
    fig = plots.draw(padic.fit_chains(MERS))
    assert plt.fignum_exists(fig.number)
    fig._ipython_display_()
    assert len(shown) == 1 and not plt.fignum_exists(fig.number)


def test_what_is_no_result_is_not_drawn():
    with pytest.raises(TypeError, match="got Graph.*plots.network"):
        plots.draw(CLUB)


def test_text_stays_text():
    page = as_html(["<b>why</b> $a$", pd.DataFrame({"<i>": ["<u>"]})])
    assert page.count("&lt;") == 4 and "$a$" not in page


def test_the_fitted_law_of_chains_is_that_of_literal_ones():
    rng = np.random.default_rng(1)
    sizes = [oracles.recorded_size(0.7, 0.4, rng, found=0.6) for _ in range(20_000)]
    tail = padic.fit_chains([x for x in sizes if x >= 2], observed=0.6).tail()
    assert tail.index[0] == 2 and tail.iloc[0].tolist() == pytest.approx([1, 1])
    assert abs(tail["observed"] - tail["fitted"]).max() < 1.63 / 3000**0.5  # Kolmogorov's, at 1%.
