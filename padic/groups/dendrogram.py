"""The best tree over given groups: merge them by average linkage, then prune by the score."""

from typing import NamedTuple

import numpy as np

from padic.adjacency import Floats, Ints
from padic.engine.compiling import kernel, step
from padic.groups.linkage import Numbers, average_linkage
from padic.groups.louvain import Weighted, contract
from padic.groups.score import edge_score, exposure, log_factorial, split_cost, tree_score

MIN_CONTRAST = 1.5  # A group's chance of a link differs from its parent's by at least this factor.
MAX_SWEEPS = 40  # A guard against a cycle of states: pruning settles in a few sweeps.
ROUNDING = 1e-7  # The nats that another state must gain, so that rounding error changes none.
DISSOLVED, KEPT, FUSED = range(3)  # A merge leaves no node, an inner node, or one group.
HIDDEN = 3  # A merge within one that is fused.
# The sums over a merge's vertices, with the degrees to the powers 1, 2 and 4.
SIZE, DEGREE, SQUARES, FOURTHS, INSIDE = range(5)
# The sums over a node's children, with the squares of their SIZE, DEGREE and SQUARES.
EDGES, CHILD_SIZES, CHILD_SQUARES, CHILD_FOURTHS, PARTS, LOG_FACTORIALS, BELOW = range(7)
type Terms = tuple[float, float, float, float, float, float, float]  # One of each of those.


class _Merges(NamedTuple):
    """A row for each group, and then for each merge of two rows before it."""

    children: Numbers
    crossing: Floats  # The edges between the two.
    states: Numbers
    owners: Numbers  # The nearest merge above that is not dissolved.
    sums: Floats  # Over its vertices.
    parts: Floats  # The sums over the children that it has if it is kept.
    terms: Floats  # What it adds to those of its owner.


class Nesting(NamedTuple):
    """A tree of groups. Node 0 is the root, and a parent comes before its children."""

    leaves: Ints  # Each vertex's lowest node.
    parents: Ints
    sizes: Floats
    degrees: Floats
    edges: Floats  # Those whose lowest common node it is.
    expected: Floats  # The same at rate 1.
    squared: Floats  # The sum of the squares of what each of its pairs expects at rate 1.
    pairs: Floats

    @property
    def has_groups(self) -> bool:
        """Whether there is more than the root."""
        return len(self.parents) > 1

    @property
    def of_edges(self) -> tuple[Floats, ...]:
        """The columns that add up when a node is dissolved into its parent."""
        return self.edges, self.expected, self.squared, self.pairs

    @property
    def score(self) -> float:
        """The log marginal likelihood, less the cost of describing the tree, in nats."""
        parts, log_factorials = np.zeros((2, len(self.parents)))
        return tree_score(*self[1:], parts, log_factorials)

    @property
    def rates(self) -> Floats:
        """Each node's posterior mean rate."""
        return np.asarray((self.edges + 1) / (self.expected + self.degrees / self.degrees[0]))


def nest(graph: Weighted, groups: Ints, fuse: bool = True, margin: float = 0.0) -> Nesting:
    """Return a tree over groups numbered from 0. An inner node must gain more than `margin`."""
    small, sums = summed(graph, groups)
    children, crossing = average_linkage(small)
    states, owners = np.full((2, len(sums)), KEPT)
    parts, terms = np.zeros((2, len(sums), BELOW + 1))
    merges = _Merges(children, crossing, states, owners, sums, parts, terms)
    _prune(merges, small.degrees.sum(), fuse, margin)
    numbers, parents = np.full((2, len(sums)), -1, np.int32)
    columns = np.empty((6, len(sums)))
    nodes = _collect(merges, fuse, numbers, parents, columns)
    return Nesting(numbers[groups], parents[:nodes], *columns[:, :nodes])


def summed(graph: Weighted, groups: Ints) -> tuple[Weighted, Floats]:
    """Return the graph of the groups, and their sums, with room for those of their merges."""
    small, inside = contract(graph, groups)
    sums = np.zeros((2 * len(inside) - 1, INSIDE + 1))
    sums[: len(inside), INSIDE] = inside
    _sum_degrees(groups, graph.degrees, sums)
    return small, sums


def one_group(graph: Weighted) -> Nesting:
    """Return the tree with no groups, against which evidence is measured."""
    return nest(graph, np.zeros(len(graph.degrees), np.int32))


@kernel
def _sum_degrees(groups: Ints, degrees: Floats, sums: Floats) -> None:
    for vertex in range(len(groups)):
        group, square = groups[vertex], degrees[vertex] * degrees[vertex]
        sums[group, SIZE] += 1
        sums[group, DEGREE] += degrees[vertex]
        sums[group, SQUARES] += square
        sums[group, FOURTHS] += square * square


@kernel
def _prune(merges: _Merges, total: float, fuse: bool, margin: float) -> None:
    """Give each merge in turn its best state, given all others, until none changes.

    Groups fuse only once the inner nodes have converged: a group costs less among many siblings.
    """
    children, crossing, states, owners, sums, _, terms = merges
    count, root = (len(sums) + 1) // 2, len(sums) - 1
    for node in range(root + 1):
        if node < count:
            states[node] = FUSED
        else:
            for cell in range(sums.shape[1]):
                sums[node, cell] = sums[children[node, 0], cell] + sums[children[node, 1], cell]
            sums[node, INSIDE] += crossing[node]
            _gather(merges, node)
        _store(terms, node, _terms(merges, node, states[node], total, margin))
    last_state, owners[root] = KEPT, root
    for _ in range(MAX_SWEEPS):
        for node in range(root, count - 1, -1):
            owner = owners[node] if states[node] == DISSOLVED else node
            owners[children[node, 0]] = owners[children[node, 1]] = owner
        changed = False
        for node in range(count, root + 1):
            _gather(merges, node)
            old, owner, top = states[node], owners[node], -np.inf
            now = best = _terms(merges, node, old, total, margin)
            first_state = KEPT if node == root else DISSOLVED
            for state in range(first_state, last_state + 1):
                tried = now if state == old else _terms(merges, node, state, total, margin)
                score = tried[BELOW] + ROUNDING if state == old else tried[BELOW]
                if node != root:
                    score += _inner_score(sums, owner, _swapped(merges, owner, now, tried), total)
                if score > top:
                    top, best, states[node] = score, tried, state
            _store(terms, node, best)
            if node != root:
                _store(merges.parts, owner, _swapped(merges, owner, now, best))
            if states[node] != old:
                changed = True
        if not changed:
            if last_state == FUSED or not fuse:
                break
            last_state = FUSED


@step
def leaf_score(sums: Floats, node: int, total: float) -> float:
    """The score of a node's edges if it does not split."""
    expected = exposure(sums[node, DEGREE], sums[node, SQUARES], total)
    squared = exposure(sums[node, SQUARES], sums[node, FOURTHS], total * total)
    pairs = exposure(sums[node, SIZE], sums[node, SIZE], 1.0)
    return edge_score(sums[node, INSIDE], expected, squared, pairs, sums[node, DEGREE] / total)


@step
def _inner_score(sums: Floats, node: int, parts: Terms, total: float) -> float:
    expected = exposure(sums[node, DEGREE], parts[CHILD_SQUARES], total)
    cost = split_cost(sums[node, SIZE], parts[PARTS], parts[LOG_FACTORIALS])
    squared = exposure(sums[node, SQUARES], parts[CHILD_FOURTHS], total * total)
    pairs = exposure(sums[node, SIZE], parts[CHILD_SIZES], 1.0)
    return edge_score(parts[EDGES], expected, squared, pairs, sums[node, DEGREE] / total) - cost


@step
def _terms(merges: _Merges, node: int, state: int, total: float, margin: float) -> Terms:
    """What a merge in some state adds to the sums of the node above it."""
    sums, own = merges.sums, merges.parts[node]
    parts = own[0], own[1], own[2], own[3], own[4], own[5], own[6]
    if state == DISSOLVED:
        return parts
    size, degree, squares = sums[node, SIZE], sums[node, DEGREE], sums[node, SQUARES]
    if state == KEPT:
        score = _inner_score(sums, node, parts, total) + parts[BELOW] - margin
    else:
        score = leaf_score(sums, node, total)
    return 0.0, size * size, degree * degree, squares * squares, 1.0, log_factorial(size), score


@step
def _swapped(merges: _Merges, node: int, old: Terms, new: Terms) -> Terms:
    """A node's sums, with one merge's terms in place of another's. `BELOW` is gathered anew."""
    parts = merges.parts
    return (
        parts[node, EDGES] - old[EDGES] + new[EDGES],
        parts[node, CHILD_SIZES] - old[CHILD_SIZES] + new[CHILD_SIZES],
        parts[node, CHILD_SQUARES] - old[CHILD_SQUARES] + new[CHILD_SQUARES],
        parts[node, CHILD_FOURTHS] - old[CHILD_FOURTHS] + new[CHILD_FOURTHS],
        parts[node, PARTS] - old[PARTS] + new[PARTS],
        parts[node, LOG_FACTORIALS] - old[LOG_FACTORIALS] + new[LOG_FACTORIALS],
        parts[node, BELOW],
    )


@step
def _store(table: Floats, node: int, values: Terms) -> None:
    for cell in range(BELOW + 1):
        table[node, cell] = values[cell]


@step
def _gather(merges: _Merges, node: int) -> None:
    one, other = merges.children[node, 0], merges.children[node, 1]
    for cell in range(BELOW + 1):
        merges.parts[node, cell] = merges.terms[one, cell] + merges.terms[other, cell]
    merges.parts[node, EDGES] += merges.crossing[node]


@step
def _links_outwards(merges: _Merges, node: int) -> bool:
    """Whether a node's children link to each other at a higher rate than within themselves.

    Such a split can score well, as one into hosts and parasites does, but its parts are no groups.
    """
    sums, parts = merges.sums, merges.parts
    square = sums[node, DEGREE] * sums[node, DEGREE]
    between, in_all = square - parts[node, CHILD_SQUARES], square - sums[node, SQUARES]
    return parts[node, EDGES] * in_all > sums[node, INSIDE] * between  # type: ignore[no-any-return]


@kernel
def _collect(merges: _Merges, fuse: bool, numbers: Ints, parents: Ints, columns: Floats) -> int:
    """Number the nodes that are left, from the root down, and return how many they are.

    Every other merge gets the number of the node that holds it. `columns` are as in `Nesting`.
    """
    children, _, states, _, sums, parts, _ = merges
    root, count, total = len(sums) - 1, 0, sums[-1, DEGREE]
    for node in range(root, -1, -1):
        state = states[node]
        if fuse and state == KEPT and _links_outwards(merges, node):
            state = FUSED
        if state != DISSOLVED and state != HIDDEN:
            edges = sums[node, INSIDE] if state == FUSED else parts[node, EDGES]
            squares = sums[node, SQUARES] if state == FUSED else parts[node, CHILD_SQUARES]
            fourths = sums[node, FOURTHS] if state == FUSED else parts[node, CHILD_FOURTHS]
            columns[0, count], columns[1, count] = sums[node, SIZE], sums[node, DEGREE]
            columns[2, count] = edges
            columns[3, count] = exposure(sums[node, DEGREE], squares, total)
            columns[4, count] = exposure(sums[node, SQUARES], fourths, total * total)
            sizes = sums[node, SIZE] if state == FUSED else parts[node, CHILD_SIZES]
            columns[5, count] = exposure(sums[node, SIZE], sizes, 1.0)
            parents[count], numbers[node] = numbers[node], count
            count += 1
        is_a_merge = node > root // 2
        if is_a_merge:
            for child in (children[node, 0], children[node, 1]):
                numbers[child] = numbers[node]
                if state == FUSED or state == HIDDEN:
                    states[child] = HIDDEN
    return count
