import hashlib
import http.server
import itertools
import runpy
import threading

import networkx as nx
import pytest

from padic import Observation, datasets
from padic.datasets import bundled, networks


def test_every_bundled_case_loads_and_names_its_source():
    table = datasets.table("observations")
    assert table["source"].str.contains(r"20\d\d").all()
    assert [datasets.observation(name).n for name in table["name"]] == list(table["n"])
    with pytest.raises(ValueError, match="'tianjin'"):
        datasets.observation("Wuhan")


@pytest.mark.parametrize(
    ("name", "edges", "components", "largest"),
    [
        ("proteins-cyc2008", 11_255, 285, (108, 81, 64, 57)),
        ("genes-0.4375", 2037, 395, (176, 173, 44, 36)),
        ("genes-0.43", 2159, 372, (263, 185, 73, 14)),
        ("genes-0.42", 2345, 340, (554, 22, 15, 14)),
    ],
)
def test_the_bundled_sizes_are_those_of_the_sources(sources, name, edges, components, largest):
    kind, detail = name.split("-")
    graph = datasets.gene_network(float(detail)) if kind == "genes" else datasets.network(kind)
    sizes = map(len, nx.connected_components(graph))
    seen = datasets.observation(name)
    assert seen == Observation(len(graph), sizes)
    assert (graph.number_of_edges(), len(seen.sizes), seen.sizes[:4]) == (
        edges,
        components,
        largest,
    )


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("school", (236, 5899)),
        ("football", (115, 613)),
        ("email", (1005, 16_064)),
        ("collins", (1622, 9074)),
    ],
)
def test_the_networks_with_known_groups(sources, name, size):
    graph = datasets.network(name)
    assert (len(graph), len(graph.edges)) == size and len(datasets.complexes()) == 408


def test_tianjins_links_and_venues():
    graph = datasets.network("tianjin")
    traced = nx.Graph((u, v) for u, v, traced in graph.edges(data="traced") if traced)
    assert (len(traced.edges), Observation.from_graph(traced).sizes[:4]) == (87, (10, 7, 6, 6))
    assert Observation.from_graph(graph) == datasets.observation("tianjin-traced")


def test_the_stored_studies_are_what_the_code_gives():
    study = runpy.run_path(str(bundled.FOLDER / "rebuild.py"))
    stored = datasets.table("power").query("n == 50 and evidence == 'all sizes'")
    stored = stored.query("against == 'every explanation'")
    assert stored.to_dict("records") == list(
        study["power_rows"](50, "all sizes", "every explanation")
    )
    stored = datasets.table("verdicts").query("case == 'xinyu'")
    assert stored.to_dict("records") == [study["verdict_row"]("xinyu")]


def test_the_stored_power_for_graphs_is_what_the_code_gives():
    rows = runpy.run_path(str(bundled.FOLDER / "rebuild.py"))["power_rows"]
    for against in ("every explanation", "ER alone"):
        stored = datasets.table("power").query("n == 50 and evidence == 'graph'")
        stored = stored[stored["against"] == against][:2].to_dict("records")
        assert stored == list(itertools.islice(rows(50, "graph", against), 2))


def test_the_stored_verdict_for_a_graph_is_what_the_code_gives(sources):
    row = runpy.run_path(str(bundled.FOLDER / "rebuild.py"))["verdict_row"]
    stored = datasets.table("verdicts").query("case == 'genes-0.4375' and evidence == 'graph'")
    assert stored.to_dict("records") == [row("genes-0.4375", graph=True)]


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A loopback server in the place of the real host; its reply is the list's one item."""
    reply = [b"a b\n"]

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if reply[0] else 404)
            self.end_headers()
            self.wfile.write(reply[0])

    row = bundled.record("networks", "cat") | {"sha256": hashlib.sha256(reply[0]).hexdigest()}
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setattr(networks, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(networks, "record", lambda *_: row)
        monkeypatch.setenv("PADIC_DATA", str(tmp_path))
        yield reply
        server.shutdown()


def test_a_download_is_kept(served):
    assert list(datasets.network("cat").edges) == [("a", "b")]
    served[0] = b""
    assert datasets.available("cat")


@pytest.mark.parametrize(("body", "cause"), [(b"", "failed"), (b"a c\n", "arrived damaged")])
def test_a_bad_download_says_what_to_do_and_leaves_nothing(served, tmp_path, capsys, body, cause):
    served[0] = body
    with pytest.raises(datasets.Unavailable, match=cause):
        datasets.network("cat")
    assert not datasets.available("cat")
    message = capsys.readouterr().out
    assert f"{networks.HOST}/networkgeometry" in message and str(tmp_path) in message
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("case", ["proteins", "youth", "tianjin", "tianjin-merged"])
def test_a_published_model_has_the_settings_that_its_claim_names(case):
    claims = datasets.table("published").set_index("key")["claim"]
    for key, model in datasets.published_models(case).items():
        density = model.density * (model.n if " np " in claims[key] else 1)
        printed = claims[key].removesuffix(" edges").split()[-1]
        assert model.n == datasets.observation(case).n and density == pytest.approx(float(printed))
        assert str(getattr(model, "hierarchy", "")) in claims[key]


def test_the_bag_picks_by_degree_plus_one():
    # Vertex 3 finds a path, whose middle has the weight 3 of 7.
    stars = [max(dict(datasets.bag_graph(4, seed).degree).values()) == 3 for seed in range(4000)]
    assert abs(sum(stars) / 4000 - 3 / 7) < 4 * (3 / 7 * 4 / 7 / 4000) ** 0.5


def test_a_branching_tree_has_k_children_wherever_it_can():
    tree = datasets.branching(40, 3).tree(seed=1)
    inner = [*tree.nodes("series"), *tree.nodes("parallel")]
    assert tree.root.kind == "series" and not list(tree.nodes("prime"))
    assert [len(node.children) for node in inner] == [min(3, node.size) for node in inner]
