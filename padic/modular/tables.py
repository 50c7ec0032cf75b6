"""The modules of a tree as tables: a row for each module, vertex or node."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from padic.modular.arrays import KINDS, LEAF, PRIME, Places, Shape
from padic.modular.measures import components

if TYPE_CHECKING:
    import pandas as pd

MAX_MEMBERS = 20_000_000


class Tree(Protocol):
    """What the tables read of a `padic.Tree`."""

    @property
    def labels(self) -> Sequence[Any]: ...
    @property
    def shape(self) -> Shape: ...
    @property
    def places(self) -> Places: ...


def is_listed(tree: Tree) -> NDArray[np.bool_]:
    """Mark the nodes that `Tree.table` lists: not the root, a leaf or a leftover prime node."""
    kind, places, parts = tree.shape.kind, tree.places, components(tree.shape)
    component = np.repeat(places.size[parts], places.size[parts])[places.first]
    leftover = (kind == PRIME) & (2 * places.size > component)
    return np.asarray((kind != LEAF) & (places.parent >= 0) & ~leftover)


def module_table(tree: Tree, neighbours: NDArray[np.int64]) -> pd.DataFrame:
    """Return `Tree.table`, given each node's number of neighbours."""
    import pandas as pd

    nodes, places = np.flatnonzero(is_listed(tree)), tree.places
    first, size = places.first[nodes], places.size[nodes]
    if size.sum() > MAX_MEMBERS:
        raise ValueError(
            f"these nested modules have {size.sum():,} members in all, and a table holds at most "
            f"{MAX_MEMBERS:,}; use membership(), which names each vertex once"
        )
    names = [str(tree.labels[vertex]) for vertex in places.order.tolist()]
    columns = {
        "kind": np.array(KINDS)[tree.shape.kind[nodes]],
        "size": size,
        "parent": _module_above(tree)[nodes],
        "neighbours": neighbours[nodes],
        "members": [", ".join(names[a:b]) for a, b in zip(first, first + size, strict=True)],
    }
    table = pd.DataFrame(columns, pd.Index(nodes, name="module"))
    return table.sort_values("size", ascending=False, kind="stable")


def vertex_table(tree: Tree, leaves: NDArray[np.intp]) -> pd.DataFrame:
    """Return `Tree.membership`, given each vertex's node."""
    import pandas as pd

    from padic.network import vertex_index

    module, above = _module_above(tree)[leaves], tree.places.parent[leaves]
    columns = {
        "module": module,
        "module_kind": np.where(module.isna(), "none", np.array(KINDS)[tree.shape.kind[above]]),
        "module_size": pd.arrays.IntegerArray(tree.places.size[above], module.isna()),
    }
    return pd.DataFrame(columns, vertex_index(tree.labels))


def node_table(tree: Tree, leaves: NDArray[np.intp]) -> pd.DataFrame:
    """Return `Tree.to_frame`, given each vertex's node."""
    import pandas as pd

    kind, places = tree.shape.kind, tree.places
    labels = np.full(len(kind), None)
    labels[leaves] = np.fromiter(tree.labels, object)
    columns = {
        "node": np.arange(len(kind)),
        "parent": pd.arrays.IntegerArray(places.parent.astype(int), places.parent < 0),
        "kind": np.array(KINDS)[kind],
        "depth": places.depth,
        "size": places.size,
        "children": np.diff(tree.shape.start),
        "label": pd.Series(labels, dtype=object),
    }
    return pd.DataFrame(columns)


def _module_above(tree: Tree) -> pd.arrays.IntegerArray:
    """Each node's parent, missing unless that is listed."""
    import pandas as pd

    parent = tree.places.parent.astype(np.int64)
    return pd.arrays.IntegerArray(parent, (parent < 0) | ~is_listed(tree)[parent])
