"""The best tree over given groups: merge them by average linkage, then prune by the score."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import jit, kernel, step
from padic.groups.louvain import Floats, Ints, Weighted, contract
from padic.groups.score import edge_score, exposure, log_factorial, split_cost, tree_score

MIN_CONTRAST = 1.5  # A group's chance of a link differs from its parent's by at least this factor.
DISSOLVED, KEPT, FUSED = range(3)  # A merge leaves no node, an inner node, or one group.
SIZE, DEGREE, SQUARES, INSIDE = range(4)  # The sums over a merge's vertices.
EDGES, CHILD_SQUARES, PARTS, LOG_FACTORIALS, BELOW = range(5)  # The sums over a node's children.


class Nesting(NamedTuple):
    """A tree of groups. Node 0 is the root, and a parent comes before its children."""

    leaves: Ints  # Each vertex's lowest node.
    parents: Ints
    sizes: Floats
    degrees: Floats
    edges: Floats  # Those whose lowest common node it is.
    expected: Floats  # The same at rate 1.

    @property
    def score(self) -> float:
        """The log marginal likelihood, less the cost of describing the tree, in nats."""
        return tree_score(self.parents, self.sizes, self.degrees, self.edges, self.expected)

    @property
    def rates(self) -> Floats:
        """Each node's posterior mean rate."""
        return np.asarray((self.edges + 1) / (self.expected + self.degrees / self.degrees[0]))


def nest(graph: Weighted, groups: Ints, fuse: bool = True, margin: float = 0.0) -> Nesting:
    """Return a tree over groups numbered from 0. An inner node must gain more than `margin`."""
    small, inside = contract(graph, groups)
    count = len(inside)
    sums = np.zeros((2 * count - 1, 4))
    sums[:count] = np.column_stack(
        [np.bincount(groups), small.degrees, np.bincount(groups, graph.degrees**2), inside]
    )
    children, crossing = _merge(small)
    states, owners = np.full((2, len(sums)), KEPT)
    parts, terms = np.zeros((2, len(sums), 5))
    _prune(children, crossing, sums, fuse, margin, states, owners, parts, terms)
    return _collect(groups, children, states, sums, parts)


def one_group(graph: Weighted) -> Nesting:
    """Return the tree with no groups, against which evidence is measured."""
    return nest(graph, np.zeros(len(graph.degrees), np.int32))


def dissolve_weak_nodes(tree: Nesting) -> Nesting:
    """Dissolve the inner nodes whose pairs are linked about as often as their parent's.

    Such a node may still score, by gathering groups whose degrees are alike, but it is no group.
    """
    parents, edges, expected = tree.parents.copy(), tree.edges.copy(), tree.expected.copy()
    squares = np.bincount(parents[1:], tree.sizes[1:] ** 2, len(parents))
    pairs, kept = (tree.sizes**2 - squares) / 2, np.ones(len(parents), bool)
    for node in np.flatnonzero(squares)[:0:-1]:
        above = parents[node]
        own, around = edges[node] * pairs[above], edges[above] * pairs[node]
        if own < MIN_CONTRAST * around and around < MIN_CONTRAST * own:
            parents[parents == node], kept[node] = above, False
            for sums in (edges, expected, pairs):
                sums[above] += sums[node]
    numbers = np.append(kept.cumsum() - 1, -1).astype(np.int32)
    columns = (values[kept] for values in (tree.sizes, tree.degrees, edges, expected))
    return Nesting(numbers[tree.leaves], numbers[parents[kept]], *columns)


@jit
def _merge(graph: Weighted) -> tuple[NDArray[np.int64], Floats]:
    """Merge the pair with the most edges per product of degrees, by nearest-neighbour chains.

    This is Paris (Bonald et al. 2018). Each cluster's edges form a linked list. Components are
    joined last, from the smallest up.
    """
    count = len(graph.degrees)
    children, crossing = np.zeros((2 * count - 1, 2), np.int64), np.zeros(2 * count - 1)
    degrees, above = np.zeros(2 * count), np.arange(2 * count)
    degrees[:count] = graph.degrees
    ends, weights = graph.indices.astype(np.int64), graph.weights.astype(np.float64)
    following, lists = np.arange(1, len(ends) + 1), np.full((2 * count, 2), -1)
    for group in range(count):
        if graph.indptr[group] < graph.indptr[group + 1]:
            lists[group, 0], lists[group, 1] = graph.indptr[group], graph.indptr[group + 1] - 1
            following[lists[group, 1]] = -1
    chain, places = np.empty(count + 1, np.int64), np.full(2 * count, -1)
    made, length, start = count, 0, 0
    while length or start < made:
        if not length:
            chain[0], length, start = start, int(above[start] == start), start + 1
            continue
        a, before = chain[length - 1], chain[length - 2] if length > 1 else -1
        b, edges = _nearest(a, before, lists, following, ends, weights, above, degrees, places)
        if b < 0:
            length -= 1
        elif b != before:
            chain[length], length = b, length + 1
        else:
            children[made, 0], children[made, 1], crossing[made] = a, b, edges
            above[a] = above[b] = made
            degrees[made], following[lists[a, 1]] = degrees[a] + degrees[b], lists[b, 0]
            lists[made, 0], lists[made, 1] = lists[a, 0], lists[b, 1]
            made, length = made + 1, length - 2
    roots = np.flatnonzero(above[:made] == np.arange(made))
    roots = roots[np.argsort(degrees[roots], kind="mergesort")]
    for place in range(1, len(roots)):
        children[made, 0], children[made, 1] = made - 1 if place > 1 else roots[0], roots[place]
        made += 1
    return children, crossing


@jit
def _nearest(
    a: int,
    before: int,
    lists: NDArray[np.int64],
    following: NDArray[np.int64],
    ends: NDArray[np.int64],
    weights: Floats,
    above: NDArray[np.int64],
    degrees: Floats,
    places: NDArray[np.int64],
) -> tuple[int, float]:
    """Shorten a cluster's list to one entry for each neighbour; return the nearest, and its edges.

    A tie goes to the cluster `before` in the chain, or the chain might never end.
    """
    at, last, lists[a, 0] = lists[a, 0], -1, -1
    while at >= 0:
        end = ends[at]
        while above[end] != end:
            above[end] = above[above[end]]
            end = above[end]
        if end != a and places[end] >= 0:
            weights[places[end]] += weights[at]
        elif end != a:
            if last < 0:
                lists[a, 0] = at
            else:
                following[last] = at
            ends[at], places[end], last = end, at, at
        at = following[at]
    if last >= 0:
        following[last] = -1
    at, lists[a, 1], best, top, edges = lists[a, 0], last, -1, 0.0, 0.0
    while at >= 0:
        end = ends[at]
        closeness = weights[at] / (degrees[end] * degrees[a]) * (1 + 1e-12 * (end == before))
        if closeness > top:
            best, top, edges = end, closeness, weights[at]
        places[end], at = -1, following[at]
    return best, edges


@step
def _inner_score(sums: Floats, parts: Any, total: float) -> float:
    expected = exposure(sums[DEGREE], parts[CHILD_SQUARES], total)
    cost = split_cost(sums[SIZE], parts[PARTS], parts[LOG_FACTORIALS])
    return edge_score(parts[EDGES], expected, sums[DEGREE] / total) - cost


@step
def _term(state: int, sums: Floats, parts: Floats, total: float, margin: float) -> Any:
    """The terms that a merge in some state adds to the sums of the node above it."""
    if state == DISSOLVED:
        return parts[0], parts[1], parts[2], parts[3], parts[4]
    if state == KEPT:
        score = _inner_score(sums, parts, total) + parts[BELOW] - margin
    else:
        expected = exposure(sums[DEGREE], sums[SQUARES], total)
        score = edge_score(sums[INSIDE], expected, sums[DEGREE] / total)
    return 0.0, sums[DEGREE] ** 2, 1.0, log_factorial(sums[SIZE]), score


@kernel
def _prune(
    children: NDArray[np.int64],
    crossing: Floats,
    sums: Floats,
    fuse: bool,
    margin: float,
    states: NDArray[np.int64],
    owners: NDArray[np.int64],
    parts: Floats,
    terms: Floats,
) -> None:
    """Give each merge in turn its best state, given all others, until none changes.

    Groups fuse only once the inner nodes have converged: a group costs less among many siblings.
    A merge's owner is the nearest one above it that is not dissolved.
    """
    count, root, total = (len(sums) + 1) // 2, len(sums) - 1, 0.0
    for node in range(count):
        states[node], total = FUSED, total + sums[node, DEGREE]
    for node in range(root + 1):
        if node >= count:
            for cell in range(4):
                sums[node, cell] = sums[children[node, 0], cell] + sums[children[node, 1], cell]
            sums[node, INSIDE] += crossing[node]
            _gather(node, children, crossing, terms, parts)
        _store(terms[node], _term(states[node], sums[node], parts[node], total, margin))
    choices, owners[root] = 2, root
    for _ in range(40):
        for node in range(root, count - 1, -1):
            for child in children[node]:
                owners[child] = owners[node] if states[node] == DISSOLVED else node
        changed = False
        for node in range(count, root + 1):
            _gather(node, children, crossing, terms, parts)
            owner, old, top = owners[node], states[node], -np.inf
            now = _term(old, sums[node], parts[node], total, margin)
            for state in range(node == root, choices):
                term = now if state == old else _term(state, sums[node], parts[node], total, margin)
                score = term[BELOW] + 1e-7 * (state == old)
                if node != root:
                    score += _inner_score(sums[owner], _swapped(parts[owner], now, term), total)
                if score > top:
                    top, states[node] = score, state
                    _store(terms[node], term)
            if node != root:
                _store(parts[owner], _swapped(parts[owner], now, terms[node]))
            changed |= states[node] != old
        if not changed and choices == 2 + fuse:
            break
        choices = choices if changed else 3


@step
def _swapped(parts: Floats, old: Any, new: Any) -> Any:
    """A node's sums, with one merge's terms in place of another."""
    return (
        parts[EDGES] - old[EDGES] + new[EDGES],
        parts[CHILD_SQUARES] - old[CHILD_SQUARES] + new[CHILD_SQUARES],
        parts[PARTS] - old[PARTS] + new[PARTS],
        parts[LOG_FACTORIALS] - old[LOG_FACTORIALS] + new[LOG_FACTORIALS],
    )


@step
def _store(row: Floats, values: Any) -> None:
    for cell in range(len(values)):
        row[cell] = values[cell]


@step
def _gather(
    node: int, children: NDArray[np.int64], crossing: Floats, terms: Floats, parts: Floats
) -> None:
    for cell in range(5):
        parts[node, cell] = terms[children[node, 0], cell] + terms[children[node, 1], cell]
    parts[node, EDGES] += crossing[node]


@jit
def _collect(
    groups: Ints,
    children: NDArray[np.int64],
    states: NDArray[np.int64],
    sums: Floats,
    parts: Floats,
) -> Nesting:
    """Number the nodes that are left, from the root down."""
    root, total, count = len(sums) - 1, sums[-1, DEGREE], 0
    numbers, hidden = np.full(root + 1, -1, np.int32), np.zeros(root + 1, np.bool_)
    parents, table = np.empty(root + 1, np.int32), np.empty((4, root + 1))
    for node in range(root, -1, -1):
        if not hidden[node] and states[node] != DISSOLVED:
            own, fused = sums[node], states[node] == FUSED
            edges = own[INSIDE] if fused else parts[node, EDGES]
            squares = own[SQUARES] if fused else parts[node, CHILD_SQUARES]
            table[:, count] = own[SIZE], own[DEGREE], edges, exposure(own[DEGREE], squares, total)
            parents[count], numbers[node], count = numbers[node], count, count + 1
        for child in children[node, : 2 * (2 * node > root)]:
            numbers[child], hidden[child] = numbers[node], hidden[node] or states[node] == FUSED
    sizes, degrees = table[0, :count].copy(), table[1, :count].copy()
    edges_by_node, expected = table[2, :count].copy(), table[3, :count].copy()
    return Nesting(numbers[groups], parents[:count], sizes, degrees, edges_by_node, expected)
