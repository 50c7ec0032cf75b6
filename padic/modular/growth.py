"""The random steps that grow a tree: the urn, the nodes, and outer graphs that are prime."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats, Ints
from padic.engine.compiling import kernel, routine, step
from padic.modular.arrays import LEAF, PARALLEL, PRIME, SERIES, Counts, Kinds

FEWEST = (4, 2, 2)  # The fewest children of each kind of node.
PATH = FEWEST[PRIME]  # The smallest prime graph is the path of four.
DOMINANT = 8  # A child with so many times the others' weight has runs that are worth skipping.
NO_TEMPLATE = -1


class Template(NamedTuple):
    """A tree to grow along: a `kept` node passes on the kinds and sizes of its children."""

    kind: Kinds
    start: Ints
    size: Counts
    kept: NDArray[np.bool_]


def urn_weights(n: int, gamma: float) -> Floats:
    """Return size ** gamma up to size n. A child whose weight overflows takes all that is left."""
    with np.errstate(over="ignore"):
        return np.arange(n + 1.0) ** gamma


def urns(rng: np.random.Generator, totals: Ints, counts: Ints, weight: Floats) -> Ints:
    """Share `totals[i]` vertices among `counts[i]` children, and return all sizes in a row."""
    sizes = np.empty(counts.sum(), np.int32)
    _fill_urns(rng, totals, counts, weight, sizes, np.empty(2 * len(weight)))
    return sizes


def nodes(
    rng: np.random.Generator, chances: Floats, laws: Floats, weight: Floats, template: Any
) -> tuple[Kinds, Ints, Ints, NDArray[np.bool_]]:
    """Return the first three fields of a `Shape`, and which nodes a `Template`, if any, kept.

    `chances[parent's kind, has four vertices]` are the running sums of the chances of each kind,
    the root's under LEAF. `laws[kind]` are those of the weights of each number of children. The
    vertices are numbered from left to right.
    """
    n = len(weight) - 1
    start, size, vertex = np.empty((3, 2 * n), np.int32)
    kind, kept = np.empty(2 * n, np.int8), np.zeros(2 * n, bool)
    origin = np.full(2 * n, NO_TEMPLATE, np.int32)
    kind[0], size[0], vertex[0] = LEAF, n, 0
    if template is not None:
        origin[0] = 0
    tree = _Growing(kind, start, size, vertex, kept, origin)
    made = _grow_nodes(rng, chances, laws, weight, template, tree, np.empty(2 * n))
    return kind[:made].copy(), start[: made + 1].copy(), vertex[:made].copy(), kept[:made]


def spare_pairs(k: Any, degree: float) -> tuple[Any, Any]:
    """A prime graph on k vertices has k - 1 edges at least, and lacks as many. Return the number
    of other pairs, and how many of them to join on average for a mean degree nearest `degree`."""
    spare = (k - 1.0) * (k - PATH) / 2
    return spare, np.clip(np.minimum(degree, k) * k / 2 - (k - 1), 0, spare)


def primes(
    rng: np.random.Generator, kind: Kinds, start: Ints, vertex: Ints, n: int, degree: float
) -> tuple[Ints, Ints]:
    """Return the last two fields of a `Shape`: a random prime graph for each prime node.

    Each starts as a path of four. A prime graph stays prime when it gains a vertex that is joined
    to some but not all of the others and is no twin of any. So each new child draws its number of
    neighbours, and redraws the neighbours while it has a twin: at worst two times in three.
    """
    which = np.flatnonzero(kind == PRIME)
    firsts, stops, wanted = start[which], start[which + 1], np.zeros(len(kind), np.int32)
    spare, joined = spare_pairs(stops - firsts, degree)
    edges = _count_neighbours(rng, firsts, stops, joined / np.maximum(spare, 1), wanted)
    halves = np.empty((2 * edges + 2, 2), np.int32)
    indptr, indices = np.zeros(n + 1, np.int32), np.empty(2 * edges, np.int32)
    _draw_neighbours(rng, firsts, stops, wanted, np.zeros((len(kind), 4), np.int64), halves)
    _to_rows(halves, vertex, indptr, indices)
    return indptr, indices


class _Growing(NamedTuple):
    """The nodes so far. Until its turn comes, an inner node has the kind of its parent."""

    kind: Kinds
    start: Ints
    size: Ints
    vertex: Ints
    kept: NDArray[np.bool_]
    origin: Ints  # Its node in the template.


@routine
def _urn(rng: np.random.Generator, sizes: Ints, total: Any, weight: Floats, sums: Floats) -> None:
    """Share `total` vertices among the cells of `sizes`.

    The largest child's runs are skipped, so only the vertices of the others cost time. Their
    weights are the leaves of a binary tree of sums.
    """
    k = len(sizes)
    for c in range(k):
        sizes[c], sums[k + c] = 1, 1.0
    leader, left, sums[k] = 0, total - k, 0.0
    for i in range(k - 1, 0, -1):
        sums[i] = sums[2 * i] + sums[2 * i + 1]
    while left > 0:
        others, bound = sums[1], 1.0
        if weight[sizes[leader]] > DOMINANT * others:
            # The others' chance only falls during a run: jump at its present value, then thin.
            bound = others / (others + weight[sizes[leader]])
            run = math.log1p(-rng.random()) / math.log1p(-bound) if bound > 0 else np.inf
            if run >= left:
                sizes[leader] += left
                break
            sizes[leader] += np.int64(run)
            left -= np.int64(run)
        left -= 1
        u = rng.random() * bound * (others + weight[sizes[leader]])
        if not u < others:
            sizes[leader] += 1
            continue
        i = 1
        while i < k:
            first = sums[np.uint32(2 * i)]
            right = (u >= first) & (sums[np.uint32(2 * i + 1)] > 0)
            u -= first if right else 0.0
            i = 2 * i + 1 if right else 2 * i
        c = i - k
        sizes[c] += 1
        if sizes[c] > sizes[leader]:
            _reweigh(sums, k + c, 0.0)
            leader, c = c, leader
        _reweigh(sums, k + c, weight[sizes[c]])


@step
def _reweigh(sums: Floats, i: int, value: float) -> None:
    sums[i] = value
    while i > 1:
        value += sums[np.uint32(i ^ 1)]
        i >>= 1
        sums[np.uint32(i)] = value


@kernel
def _fill_urns(
    rng: np.random.Generator, totals: Ints, counts: Ints, weight: Floats, sizes: Ints, sums: Floats
) -> None:
    at = 0
    for i in range(len(counts)):
        _urn(rng, sizes[at : at + counts[i]], totals[i], weight, sums)
        at += counts[i]


@kernel
def _grow_nodes(
    rng: np.random.Generator,
    chances: Floats,
    laws: Floats,
    weight: Floats,
    template: Any,
    tree: _Growing,
    sums: Floats,
) -> int:
    kind, start, size, vertex, kept, origin = tree
    made, x = 1, 0
    while x < made:
        start[x] = made
        if size[x] > 1:
            row, u = chances[kind[x], 1 if size[x] >= PATH else 0], rng.random()
            kind[x] = PRIME if u < row[PRIME] else SERIES if u < row[SERIES] else PARALLEL
            if template is not None and origin[x] != NO_TEMPLATE:
                kind[x], kept[x] = template.kind[origin[x]], template.kept[origin[x]]
            if template is not None and kept[x]:
                eldest = template.start[origin[x]]
                k = template.start[origin[x] + 1] - eldest
                for c in range(k):
                    origin[made + c], size[made + c] = eldest + c, template.size[eldest + c]
            else:
                k = _draw_index(rng, laws[kind[x], : size[x] + 1])
                _urn(rng, size[made : made + k], size[x], weight, sums)
            first = vertex[x]
            for c in range(made, made + k):
                kind[c], vertex[c] = kind[x] if size[c] > 1 else LEAF, first
                first += size[c]
            made += k
        x += 1
    start[made] = made
    return made


@step
def _draw_index(rng: np.random.Generator, running_sums: Floats) -> int:
    """Draw by bisection. numpy's own would take seconds to compile."""
    target, low, high = rng.random() * running_sums[-1], 0, len(running_sums)
    while low < high:
        middle = (low + high) // 2
        if running_sums[middle] <= target:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _count_neighbours(
    rng: np.random.Generator, firsts: Ints, stops: Ints, chances: Floats, wanted: Ints
) -> int:
    """Give each child but the first one earlier neighbour, and others by geometric skips."""
    edges = 0
    for node in range(len(firsts)):
        rate = math.log1p(-chances[node])
        skip = np.floor(math.log1p(-rng.random()) / rate) if rate < 0 else np.inf
        for j in range(1, stops[node] - firsts[node]):
            count, pairs = 1, j - 2 if j >= PATH else 0
            while skip < pairs:
                count += 1
                skip += 1 + np.floor(math.log1p(-rng.random()) / rate)
            skip -= pairs
            wanted[firsts[node] + j] = count
            edges += count
    return edges


@kernel
def _draw_neighbours(
    rng: np.random.Generator, firsts: Ints, stops: Ints, wanted: Ints, table: Counts, halves: Ints
) -> None:
    """Fill `halves` from row 2 on with linked lists of neighbours, which end at row 0.

    A set of neighbours is known by the XOR of their random keys; a clash only costs a redraw.
    """
    key, seen, head, drawn_in = table[:, 0], table[:, 1], table[:, 2], table[:, 3]
    end, following = halves[:, 0], halves[:, 1]
    used, attempt = 2, 0
    for node in range(len(firsts)):
        first = firsts[node]
        for c in range(first, stops[node]):
            j, count, twin = c - first, wanted[c], True
            key[c] = np.int64(rng.random() * 2.0**53)  # All the bits of the float.
            while twin:
                attempt, mark = attempt + 1, 0
                for i in range(count):  # Floyd's way to draw distinct numbers.
                    top = j - count + i
                    other = first + (np.int64(rng.random() * (top + 1)) if j >= PATH else top)
                    if drawn_in[other] == attempt:
                        other = first + top
                    drawn_in[other], end[used + 2 * i] = attempt, other
                    mark ^= key[other]
                twin = False
                if j >= PATH:
                    for i in range(count):
                        other = end[used + 2 * i]
                        twin |= seen[other] ^ key[other] == mark
                    half = head[end[used]]
                    while half:
                        twin |= seen[end[half]] == mark
                        half = following[half]
            seen[c] = mark
            for _ in range(count):
                other, end[used + 1] = end[used], c
                following[used], following[used + 1] = head[c], head[other]
                head[c], head[other], used = used, used + 1, used + 2
                seen[other] ^= key[c]


@kernel
def _to_rows(halves: Ints, vertex: Ints, indptr: Ints, indices: Ints) -> None:
    """A counting sort of the edges' halves, by the smallest vertex of the child at each."""
    end = halves[:, 0]
    for half in range(2, len(end)):
        end[half] = vertex[end[half]]
        indptr[end[half]] += 1
    for v in range(len(indptr) - 1):
        indptr[v + 1] += indptr[v]
    for half in range(2, len(end)):
        indptr[end[half]] -= 1
        indices[indptr[end[half]]] = end[half ^ 1]
