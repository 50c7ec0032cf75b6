"""Look-alikes of a real graph: its groups above, and regrown modules below."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic import progress
from padic.adjacency import to_sparse
from padic.groups.found import find_groups, tree_of
from padic.groups.lookalike import SWEEPS, lowest_common_nodes
from padic.groups.tree import GroupTree
from padic.modular import growth
from padic.modular.arrays import PARALLEL, PRIME, Counts, Shape
from padic.modular.decomposition import decompose
from padic.modular.model import ModularModel, TreeModel
from padic.modular.tree import Node, Tree

LARGE = 10  # A module of this many vertices follows the real one.


@dataclass(frozen=True, repr=False)
class FittedModel(TreeModel):
    """Random graphs that resemble a given one, on its own vertices; `fit_model` makes one.

    A look-alike has the original's component sizes. Each module of ten or more vertices keeps the
    kinds and sizes of its children. If it is prime, its outer graph is rewired: that stays prime,
    with the same degrees, and as many edges under each group that `find_groups` finds in it.
    Smaller modules are grown anew, as `ModularModel` grows them.

    The draws are not uniform among such graphs. Those of a large tree, or of a graph with no large
    prime node, are nearly copies: `compare` reports the share of edges that they keep.

    Attributes
    ----------
    originals : tuple of Tree
        The graphs that were fitted. Each look-alike follows one of them, picked at random.
    small : ModularModel
        The law of the modules that are grown anew, fitted to those alone.
    seed : int
        The seed of the search for groups, which runs when the first look-alike is drawn.
    """

    originals: tuple[Tree, ...]
    small: ModularModel
    seed: int
    _found: dict[Node, GroupTree] = field(default_factory=dict, init=False, compare=False)

    @property
    def n(self) -> int:
        """The number of vertices: their mean, if several graphs were fitted."""
        return self.small.n

    @property
    def parameters(self) -> dict[str, Any]:
        """What the look-alikes were made from, ready for JSON."""
        sizes = [{"vertices": t.n, "edges": t.number_of_edges()} for t in self.originals]
        return {"look-alike of": sizes, "fit seed": self.seed}

    def _grow(self, rng: np.random.Generator) -> tuple[Any, Shape]:
        tree = self.originals[rng.integers(len(self.originals))]
        template = growth.Template(*tree.shape[:2], tree.places.size, is_kept(tree))
        _, shape = replace(self.small, n=tree.n)._grow(rng, template)
        ends = [np.array([np.repeat(np.arange(tree.n), np.diff(shape.indptr)), shape.indices])]
        primes = np.flatnonzero(template.kept & (template.kind == PRIME)).tolist()
        with progress.bar("Prime nodes", len(primes) or 1) as advance:
            for done, node in enumerate(map(tree.node, primes), 1):
                children = slice(*template.start[node.number : node.number + 2])
                sizes, first = template.size[children], tree.places.first[children]
                ends.append(first[rewire_prime(node.outer_edges(), sizes, self._groups(node), rng)])
                advance(done)
        rows = to_sparse(np.hstack(ends), tree.n)
        return tree.root.vertices, shape._replace(indptr=rows.indptr, indices=rows.indices)

    def _groups(self, node: Node) -> GroupTree:
        """The groups in a prime node's outer graph, which are searched for once."""
        if node not in self._found:
            found = find_groups(to_sparse(node.outer_edges(), len(node.children)), seed=self.seed)
            self._found[node] = tree_of(found)
        return self._found[node]

    def __repr__(self) -> str:
        return f"<FittedModel: look-alikes of {', '.join(map(repr, self.originals))}>"


def is_kept(tree: Tree) -> NDArray[np.bool_]:
    """Mark the nodes whose children a look-alike keeps: the large ones, and a parallel root."""
    kept = tree.places.size >= LARGE
    if tree.shape.kind[0] == PARALLEL:
        kept[0] = True
    return kept


def rewire_prime(
    ends: Counts, sizes: Counts, groups: GroupTree, rng: np.random.Generator
) -> Counts:
    """Rewire a prime outer graph, whose vertices stand for modules of these sizes."""
    with progress.bar("Rewiring", SWEEPS) as advance:
        for done in range(SWEEPS):
            flipped = rng.random(ends.shape[1]) < 0.5
            ends = _sweep(np.where(flipped, ends[::-1], ends), sizes, groups, rng)
            advance(done + 1)
    return ends


def _sweep(ends: Counts, sizes: Counts, groups: GroupTree, rng: np.random.Generator) -> Counts:
    """Pair off the edges under each node of the groups, and turn a-b and c-d into c-b and a-d.

    The whole graph keeps its number of edges if a and c, or b and d, are of one size. A module that
    appears must hold an end of some swap, so undoing those swaps ends at a prime graph.
    """
    count, n = ends.shape[1], len(sizes)
    nodes, partner = lowest_common_nodes(groups, ends)[0], np.arange(count)
    order = np.argsort(nodes + rng.random(count))[rng.integers(2) :]
    partner[order[:-1:2]], partner[order[1::2]] = order[1::2], order[:-1:2]
    swapped = np.array([ends[0, partner], ends[1]])
    low, high = np.sort(np.hstack([swapped, ends]), axis=0)
    _, pair, copies = np.unique(low * n + high, return_inverse=True, return_counts=True)
    allowed = (swapped[0] != swapped[1]) & (copies[pair[:count]] == 1)
    allowed &= lowest_common_nodes(groups, swapped)[0] == nodes
    allowed &= (sizes[ends] == sizes[ends[:, partner]]).any(axis=0)
    while True:
        proposal = np.where(allowed & allowed[partner], swapped, ends)
        offending = _in_modules(decompose(to_sparse(proposal, n)))
        if not offending.any():
            return proposal
        allowed &= ~offending[swapped].any(axis=0)


def _in_modules(tree: Tree) -> NDArray[np.bool_]:
    """Mark the vertices in a prime root's inner children, or outside another's largest child."""
    sizes = tree.places.size[1 : tree.shape.start[1]]
    marked = sizes > 1 if tree.shape.kind[0] == PRIME else np.arange(len(sizes)) != sizes.argmax()
    by_vertex = np.empty(tree.n, bool)
    by_vertex[tree.places.order] = np.repeat(marked, sizes)
    return by_vertex
