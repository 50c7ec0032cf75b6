"""Pooling the faintest groups, wherever in the tree they stand.

Louvain's method cuts a random background into pieces. No merge of two need pay, and the pieces lie
scattered among the true groups, so pruning a dendrogram cannot join them again.
"""

import numpy as np

from padic.adjacency import Floats, Ints
from padic.engine.compiling import kernel
from padic.groups.dendrogram import DEGREE, INSIDE, SIZE, SQUARES, leaf_score, summed
from padic.groups.linkage import Numbers
from padic.groups.louvain import Weighted, renumber
from padic.groups.score import edge_score, exposure, log_factorial, split_cost


def pooled(graph: Weighted, groups: Ints) -> Ints | None:
    """Join as many of the faintest groups as score best without nesting; None if no two do."""
    small, sums = summed(graph, groups)
    sums = sums[: len(small.degrees)]
    size, degree, inside = sums[:, SIZE], sums[:, DEGREE], sums[:, INSIDE]
    # Roughly, what a member's links gain, less what it takes to say that it is here.
    gains = inside * np.log1p(2 * inside * degree.sum() / degree**2) / size + np.log(size)
    order = np.argsort(gains, kind="stable")
    places, pool = np.argsort(order), np.zeros((1, INSIDE + 1))
    count = _best_count(small, sums, order, places, pool)
    return (
        renumber(np.where(places[groups] < count, order[0], groups).astype(np.int32))
        if count > 1
        else None
    )


@kernel
def _best_count(
    small: Weighted, sums: Floats, order: Numbers, places: Numbers, pool: Floats
) -> int:
    n = total = all_squares = 0.0
    # These are sums over the groups outside the pool.
    inside = sizes = squares = fourths = logs = scores = 0.0
    for group in range(len(order)):
        n += sums[group, SIZE]
        total += sums[group, DEGREE]
        all_squares += sums[group, SQUARES]
    for group in range(len(order)):
        inside += sums[group, INSIDE]
        sizes += sums[group, SIZE] ** 2
        squares += sums[group, DEGREE] ** 2
        fourths += sums[group, SQUARES] ** 2
        logs += log_factorial(sums[group, SIZE])
        scores += leaf_score(sums, group, total)
    best, top = 0, -np.inf
    for count in range(1, len(order)):
        group = order[count - 1]
        inside -= sums[group, INSIDE]
        sizes -= sums[group, SIZE] ** 2
        squares -= sums[group, DEGREE] ** 2
        fourths -= sums[group, SQUARES] ** 2
        logs -= log_factorial(sums[group, SIZE])
        scores -= leaf_score(sums, group, total)
        for cell in range(INSIDE + 1):
            pool[0, cell] += sums[group, cell]
        for at in range(small.indptr[group], small.indptr[group + 1]):
            if places[small.indices[at]] < count:
                pool[0, INSIDE] += small.weights[at]
        between = max(total / 2 - inside - pool[0, INSIDE], 0.0)
        expected = exposure(total, squares + pool[0, DEGREE] ** 2, total)
        squared = exposure(all_squares, fourths + pool[0, SQUARES] ** 2, total * total)
        cost = split_cost(n, len(order) - count + 1.0, logs + log_factorial(pool[0, SIZE]))
        score = (
            scores
            + leaf_score(pool, 0, total)
            + edge_score(
                between, expected, squared, exposure(n, sizes + pool[0, SIZE] ** 2, 1.0), 1.0
            )
        )
        if score - cost > top:
            best, top = count, score - cost
    return best
