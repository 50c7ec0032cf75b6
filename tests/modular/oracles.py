"""Slow, literal versions of the modular decomposition and the urn. None imports the package."""

import itertools
import re
from collections import defaultdict

import networkx as nx


def strong_modules(graph):
    """Map each strong module to its kind, by trying every set of vertices."""
    seen = {v: set(graph[v]) for v in graph}
    sets = (frozenset(s) for k in range(len(graph)) for s in itertools.combinations(graph, k + 1))
    modules = [s for s in sets if all(s <= seen[v] or not s & seen[v] for v in set(graph) - s)]
    strong = [s for s in modules if all(s <= t or t <= s or not s & t for t in modules)]
    return {s: kind_of(graph.subgraph(s)) for s in strong}


def kind_of(graph):
    if len(graph) == 1:
        return "leaf"
    if not nx.is_connected(graph):
        return "parallel"
    return "prime" if nx.is_connected(nx.complement(graph)) else "series"


def is_prime(graph):
    """Grow each pair by the vertices that tell its members apart; it must swallow the graph."""
    seen = {v: set(graph[v]) for v in graph}
    for a, b in itertools.combinations(graph, 2):
        module, fresh = {a, b}, {b}
        while fresh:
            fresh = set().union(*(seen[a] ^ seen[v] for v in fresh)) - module
            module |= fresh
        if len(module) < len(graph):
            return False
    return len(graph) >= 4


def substitution(n, rng):
    """Return a random graph on range(n) and its strong modules, known by construction."""
    graph, modules = nx.empty_graph(n), {}
    pending = [(rng.sample(range(n), n), None)]
    while pending:
        vertices, above = pending.pop()
        size = len(vertices)
        kinds = [k for k in ("series", "parallel") if k != above] + ["prime"] * 2 * (size >= 4)
        kind = modules[frozenset(vertices)] = rng.choice(kinds) if size > 1 else "leaf"
        if kind == "leaf":
            continue
        k = rng.randint(4 if kind == "prime" else 2, min(size, rng.choice([4, 7, 20])))
        outer = nx.complete_graph(k) if kind == "series" else nx.empty_graph(k)
        while kind == "prime" and not is_prime(outer):
            outer = nx.gnp_random_graph(k, rng.uniform(0.1, 0.9), seed=rng)
        cuts = [0, *sorted(rng.sample(range(1, size), k - 1)), size]
        children = [vertices[a:b] for a, b in itertools.pairwise(cuts)]
        for a, b in outer.edges:
            graph.add_edges_from(itertools.product(children[a], children[b]))
        pending += [(child, kind) for child in children]
    return graph, modules


def newick_leaves(text):
    """Read the leaves' names from Newick text, by the format's rules of quoting."""
    tokens = re.findall(r"'(?:[^']|'')*'|[(),;]|[^\s()\[\]':;,]+", text)
    assert "".join(tokens) == text and tokens[-1] == ";"
    names = [b for a, b in itertools.pairwise(["(", *tokens]) if a in ("(", ",") and b != "("]
    return [s[1:-1].replace("''", "'") if s[0] == "'" else s.replace("_", " ") for s in names]


def urn_law(n, k, gamma):
    """The exact chance of each tuple of sizes, following the urn one vertex at a time."""
    law = {(1,) * k: 1.0}
    for _ in range(n - k):
        after = defaultdict(float)
        for sizes, chance in law.items():
            total = sum(s**gamma for s in sizes)
            for i, s in enumerate(sizes):
                after[(*sizes[:i], s + 1, *sizes[i + 1 :])] += chance * s**gamma / total
        law = after
    return law
