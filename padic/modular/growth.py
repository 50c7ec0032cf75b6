"""The random steps that grow a tree: the urn, the nodes, and outer graphs that are prime."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Ints
from padic.engine.compiling import jit
from padic.modular.arrays import LEAF, PRIME, Counts, Floats, Kinds

FEWEST = (4, 2, 2)  # The fewest children of each kind of node.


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


@jit
def _urn(rng: np.random.Generator, sizes: Ints, total: int, weight: Floats, sums: Floats) -> None:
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

    def reweigh(c: int, value: float) -> None:
        i = k + c
        sums[i] = value
        while i > 1:
            value += sums[np.uint32(i ^ 1)]
            i >>= 1
            sums[np.uint32(i)] = value

    while left > 0:
        others, bound = sums[1], 1.0
        if weight[sizes[leader]] > 8 * others:
            # The others' chance only falls during a run: jump at its present value, then thin.
            bound = others / (others + weight[sizes[leader]])
            run = np.log1p(-rng.random()) / np.log1p(-bound) if bound > 0 else np.inf
            if run >= left:
                sizes[leader] += left
                break
            sizes[leader] += int(run)
            left -= int(run)
        left -= 1
        u = rng.random() * bound * (others + weight[sizes[leader]])
        if not u < others:
            sizes[leader] += 1
            continue
        i = 1
        while i < k:
            first = sums[np.uint32(2 * i)]
            right = (u >= first) & (sums[np.uint32(2 * i + 1)] > 0)
            u, i = u - first * right, 2 * i + right
        c = i - k
        sizes[c] += 1
        if sizes[c] > sizes[leader]:
            reweigh(c, 0.0)
            leader, c = c, leader
        reweigh(c, weight[sizes[c]])


@jit
def urns(rng: np.random.Generator, totals: Ints, counts: Ints, weight: Floats) -> Ints:
    """Share `totals[i]` vertices among `counts[i]` children, and return all sizes in a row."""
    sizes, sums, at = np.empty(counts.sum(), np.int32), np.empty(2 * len(weight)), 0
    for i in range(len(counts)):
        _urn(rng, sizes[at : at + counts[i]], totals[i], weight, sums)
        at += counts[i]
    return sizes


@jit
def nodes(
    rng: np.random.Generator, chances: Floats, laws: Floats, weight: Floats, template: Any
) -> tuple[Kinds, Ints, Ints, NDArray[np.bool_]]:
    """Return the first three fields of a `Shape`, and which nodes a `Template`, if any, kept.

    `chances[parent's kind, has four vertices]` are the running sums of the chances of each kind,
    the root's under LEAF. `laws[kind]` are those of the weights of each number of children. The
    vertices are numbered from left to right.
    """
    n = len(weight) - 1
    kind, start = np.full(2 * n, LEAF, np.int8), np.empty(2 * n, np.int32)
    size, vertex, sums = np.empty(2 * n, np.int32), np.zeros(2 * n, np.int32), np.empty(2 * n)
    kept, origin = np.zeros(2 * n, np.bool_), np.zeros(2 * n, np.int32)  # Its node in the template.
    size[0], made, x = n, 1, 0
    while x < made:
        start[x] = made
        if size[x] > 1:  # Until now, kind[x] has held the kind of the parent.
            row, u = chances[kind[x], int(size[x] >= 4)], rng.random()
            kind[x] = own = int(u >= row[0]) + int(u >= row[1])
            if template is not None and (x == 0 or origin[x]):
                kind[x] = own = template.kind[origin[x]]
                kept[x] = template.kept[origin[x]]
            if template is not None and kept[x]:
                children = np.arange(template.start[origin[x]], template.start[origin[x] + 1])
                k = len(children)
                origin[made : made + k], size[made : made + k] = children, template.size[children]
            else:
                law = laws[own, : size[x] + 1]
                k = np.searchsorted(law, rng.random() * law[-1], side="right")
                _urn(rng, size[made : made + k], size[x], weight, sums)
            first = vertex[x]
            for c in range(made, made + k):
                kind[c], vertex[c] = own if size[c] > 1 else LEAF, first
                first += size[c]
            made += k
        x += 1
    start[made] = made
    return kind[:made].copy(), start[: made + 1].copy(), vertex[:made].copy(), kept[:made]


@jit
def spare_pairs(k: Any, degree: float) -> tuple[Any, Any]:
    """A prime graph on k vertices has k - 1 edges at least, and lacks as many. Return the number
    of other pairs, and how many of them to join on average for a mean degree nearest `degree`."""
    spare = (k - 1.0) * (k - 4.0) / 2
    return spare, np.minimum(np.maximum(degree * k / 2 - (k - 1), 0.0), spare)


@jit
def primes(
    rng: np.random.Generator, kind: Kinds, start: Ints, vertex: Ints, n: int, degree: float
) -> tuple[Ints, Ints]:
    """Return the last two fields of a `Shape`: a random prime graph for each prime node.

    Each starts as a path of four. A prime graph stays prime when it gains a vertex that is joined
    to some but not all of the others and is no twin of any. So each new child draws its number of
    neighbours, and redraws the neighbours while it has a twin: at worst two times in three.
    """
    wanted, edges = np.zeros(len(kind), np.int32), 0
    for x in range(len(kind)):
        if kind[x] == PRIME:
            k = start[x + 1] - start[x]
            spare, joined = spare_pairs(k, degree)
            rate = np.log1p(-joined / spare) if joined > 0 else 0.0
            skip = np.floor(np.log1p(-rng.random()) / rate) if rate < 0 else np.inf
            for j in range(1, k):
                count, pairs = 1, j - 2 if j >= 4 else 0
                while skip < pairs:
                    count += 1
                    skip += 1 + np.floor(np.log1p(-rng.random()) / rate)
                skip -= pairs
                wanted[start[x] + j], edges = count, edges + count

    # A set of neighbours is known by the XOR of their random keys; a clash only costs a redraw.
    table = np.zeros((len(kind), 4), np.int64)
    key, seen, head, drawn_in = table[:, 0], table[:, 1], table[:, 2], table[:, 3]
    halves = np.empty((2 * edges + 2, 2), np.int32)  # Linked lists of neighbours, ending at 0.
    end, following = halves[:, 0], halves[:, 1]
    used, attempt = 2, 0
    for x in range(len(kind)):
        if kind[x] != PRIME:
            continue
        for c in range(start[x], start[x + 1]):
            j, count, twin = c - start[x], wanted[c], True
            key[c] = int(rng.random() * 2**53)
            while twin:
                attempt, mark = attempt + 1, 0
                for i in range(count):  # Floyd's way to draw distinct numbers.
                    top = j - count + i
                    other = start[x] + (int(rng.random() * (top + 1)) if j >= 4 else top)
                    if drawn_in[other] == attempt:
                        other = start[x] + top
                    drawn_in[other], end[used + 2 * i] = attempt, other
                    mark ^= key[other]
                twin = False
                if j >= 4:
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

    indptr, indices = np.zeros(n + 1, np.int32), np.empty(2 * edges, np.int32)
    for half in range(2, used):
        end[half] = vertex[end[half]]
        indptr[end[half]] += 1
    for v in range(n):
        indptr[v + 1] += indptr[v]
    for half in range(2, used):
        indptr[end[half]] -= 1
        indices[indptr[end[half]]] = end[half ^ 1]
    return indptr, indices
