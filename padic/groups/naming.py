"""Numbers for clusters that last from one run to the next."""

import numpy as np
import pandas as pd

from padic.network import Array

CHANGES = ("new", "grew", "merged", "split", "shrank")


def numbered(clusters: Array, ranks: Array, earlier: Array, last: int) -> Array:
    """Return the number of each cluster, given each vertex's `earlier` one or 0.

    A number goes to the cluster that holds most of its members; a cluster that is offered several
    takes that of its largest part, or the oldest. The rest get numbers after the `last` that was
    ever given: the largest first, and equal ones by the `ranks` of their first members.
    """
    sizes, taken = np.bincount(clusters), set()
    numbers, first = np.zeros(len(sizes), int), np.full(len(sizes), len(ranks))
    np.minimum.at(first, clusters, ranks)
    is_known = earlier > 0
    (new, old), shared = np.unique(
        [clusters[is_known], earlier[is_known]], axis=1, return_counts=True
    )
    for pair in np.lexsort((first[new], old, -shared)):
        if not numbers[new[pair]] and old[pair] not in taken:
            numbers[new[pair]] = old[pair]
            taken.add(old[pair])
    order = np.lexsort((first, -sizes))
    unnamed = order[numbers[order] == 0]
    numbers[unnamed] = last + 1 + np.arange(len(unnamed))
    return numbers


def changes(numbers: Array, earlier: Array, sizes_before: pd.Series) -> pd.DataFrame:
    """Return what became of each cluster, from each vertex's number now and before.

    The columns are its `change`, the clusters that it `was`, and its `new members`.
    """
    rows = pd.DataFrame({"now": numbers, "was": earlier})
    added = (rows["was"] == 0).groupby(rows["now"]).sum()
    pairs = rows[rows["was"] > 0].drop_duplicates().sort_values("was")
    sources: dict[int, list[int]] = {number: [] for number in added.index}
    for now, was in pairs.to_numpy().tolist():
        sources[now].append(was)
    parted, sizes = set(pairs["was"][pairs["was"].duplicated()]), np.bincount(numbers)

    def change(number: int) -> str:
        if len(was := sources[number]) != 1:
            return "merged" if was else "new"
        if was[0] in parted:
            return "split"
        if added[number]:
            return "grew"
        return "shrank" if sizes[number] < sizes_before[was[0]] else ""

    return pd.DataFrame(
        {
            "change": list(map(change, sources)),
            "was": [", ".join(map(str, was)) for was in sources.values()],
            "new members": added,
        }
    )
