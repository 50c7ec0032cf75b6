"""The few levels at which a tree of groups is reported.

Depth would not do: one weak extra node would put true siblings at different levels. A group lasts
from its parent's log rate to its own, and a level is a cut across the tree at one rate. The groups
that do not split stand at all finer levels too.
"""

import numpy as np

from padic.adjacency import Floats, Ints

MIN_RISE = 1e-3  # A group lasts at least so long, even where its rate is below its parent's.
MIN_WORTH = 0.015  # A level must add this share of the worth of all groups. Less varies by seed.
AGAIN = 0.01  # What a group is worth at each further level, which only breaks ties.
MAX_TRIES = 200  # The heights at which a cut is tried, which bounds the time.


def last_levels(parents: Ints, sizes: Floats, rates: Floats) -> Ints:
    """Return the last level at which each node stands: 0 for the root, and -1 if it is at none.

    A group's worth is its size times how long it lasts. The finest groups are always a level.
    """
    heights = np.log(rates).tolist()
    for node, parent in enumerate(parents.tolist()[1:], 1):
        heights[node] = max(heights[node], heights[parent] + MIN_RISE)
    low, high = np.array(heights)[parents[1:]], np.array(heights[1:])
    splits = np.bincount(parents[1:], minlength=len(parents))[1:] > 0
    tries = np.unique(low)
    tries = tries[np.linspace(0, len(tries) - 1, min(len(tries), MAX_TRIES)).astype(int)]
    first, stop = tries.searchsorted(low), np.where(splits, tries.searchsorted(high), len(tries))
    worth = sizes[1:] * (high - low)
    cuts = _best_cuts(first, stop, worth / worth.sum(), len(tries))
    before, last = np.searchsorted(cuts, [first, stop])
    return np.append(0, np.where(before < last, last, -1))


def _best_cuts(first: Ints, stop: Ints, worth: Floats, count: int) -> list[int]:
    """Choose the cuts that show the most worth, by dynamic programming.

    A group stands at the cuts from `first` to just before `stop`.
    """
    spans = np.zeros((count, count + 1))
    np.add.at(spans, (first, stop), worth)
    # At [i, j] is the worth of the groups that stand at cut j, and not yet before cut i.
    lasting = np.triu(spans[:, :0:-1].cumsum(axis=1)[:, ::-1])
    new = lasting[::-1].cumsum(axis=0)[::-1]
    gains = new + AGAIN * new[0] - MIN_WORTH
    totals, chains = np.zeros(count + 1), [list[int]()]
    for cut in range(count):
        options = totals[: cut + 1] + gains[: cut + 1, cut]
        totals[cut + 1] = options.max()
        chains.append([*chains[options.argmax()], cut])
    return chains[-1]
