"""Random graphs grown from a random modular decomposition tree."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from padic.adjacency import Floats, Ints
from padic.checks import check_float, check_int, check_option, check_seed, settle
from padic.modular import growth
from padic.modular.arrays import KINDS, LEAF, Shape
from padic.modular.tree import Tree

INNER = KINDS[:LEAF]
MAX_VERTICES = 10_000_000
MAX_OUTER_EDGES = 50_000_000
MAX_SIZES = 10**8  # Of the result of `urn`.
MAX_EXPONENT = 40  # MAX_VERTICES to this power still fits in a float.


class ByKind[T](NamedTuple):
    """One value for each kind of inner node.

    Attributes
    ----------
    prime, series, parallel : object
        The value for that kind.
    """

    prime: T
    series: T
    parallel: T


type Chances = str | Mapping[str, float] | ByKind[float]
_ROOT = ByKind(0.9, 0.0, 0.1)
_TRANSITIONS = ByKind(ByKind(0.0, 0.2, 0.8), ByKind(0.0, 0.0, 1.0), ByKind(0.5, 0.5, 0.0))
_EXPONENTS = ByKind(-2.0, 4.0, -1.0)
_MAX_CHILDREN = ByKind[int | None](None, None, None)


class TreeModel(ABC):
    """What `ModularModel` and `FittedModel` share: each grows a tree, and reads a graph off it."""

    @property
    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """What a graph records of its model, ready for JSON."""

    @abstractmethod
    def _grow(self, rng: np.random.Generator) -> tuple[Sequence[Any], Shape]:
        """Return the labels from left to right, and the nodes."""

    def tree(self, seed: int | None = None) -> Tree:
        """Grow a tree, without building its graph's edges.

        Parameters
        ----------
        seed : int, optional
            The same seed gives the same tree.

        Returns
        -------
        Tree
            Its labels run from left to right. Decomposing its graph gives it back.
        """
        seed = check_seed(seed)
        return Tree(*self._grow(np.random.default_rng(seed)), self, seed)

    def graph(self, seed: int | None = None) -> Any:
        """Draw a graph.

        Parameters
        ----------
        seed : int, optional
            As for `tree`, whose graph this is.

        Returns
        -------
        networkx.Graph
            It records its seed and the model's parameters as attributes.

        Raises
        ------
        ValueError
            If there are more than ten million edges.
        """
        tree = self.tree(seed)
        graph = tree.graph()
        graph.graph.update(seed=tree.seed, parameters=json.dumps(self.parameters))
        return graph


@dataclass(frozen=True, init=False)
class ModularModel(TreeModel):
    """A reconstruction of the model of Ludeña, Mendez and Bolivar (2018).

    From the root down, a node draws its kind and its number of children, and shares its vertices
    among them. Decomposing the graph gives back exactly the tree that it was grown from. A kind
    left out of `transitions`, `exponents` or `max_children` keeps its default.

    Parameters
    ----------
    n : int
        The vertices are 0 to n - 1. At most ten million.
    root : str or dict
        The root's kind, or the chances of "prime", "series" and "parallel".
    transitions : dict
        For a parent's kind, the same for its children. Series under series and parallel under
        parallel are forbidden. A node of two or three vertices cannot be prime, and draws from the
        other allowed kinds: evenly, if they have no chance at all.
    exponents : dict
        For each kind, k children have a chance proportional to k ** -exponent, from 2 (4 if prime)
        up to the node's size. Below 0, most children are leaves.
    max_children : dict
        For each kind, an upper limit on k, or None.
    gamma : float
        Each child gets one vertex, and each further one goes to a child with a chance proportional
        to its size ** gamma (a Pólya urn).
    prime_degree : float
        The mean degree of a prime node's outer graph, or the nearest that a prime graph of that
        size can have.

    Examples
    --------
    >>> model = ModularModel(12, root="series", exponents={"series": 2}, max_children={"prime": 6})
    >>> padic.decompose(model.graph(seed=1)) == model.tree(seed=1)
    True
    >>> ModularModel(10**5, root="series", gamma=0).tree(seed=1).number_of_edges() > 10**9
    True
    """

    n: int
    root: ByKind[float]
    transitions: ByKind[ByKind[float]]
    exponents: ByKind[float]
    max_children: ByKind[int | None]
    gamma: float
    prime_degree: float

    def __init__(
        self,
        n: int,
        *,
        root: Chances = _ROOT,
        transitions: Mapping[str, Chances] | ByKind[ByKind[float]] = _TRANSITIONS,
        exponents: Mapping[str, float] | ByKind[float] = _EXPONENTS,
        max_children: Mapping[str, int | None] | ByKind[int | None] = _MAX_CHILDREN,
        gamma: float = 1.0,
        prime_degree: float = 4.0,
    ) -> None:
        rows = _by_kind("transitions", transitions, _TRANSITIONS)
        powers = _by_kind("exponents", exponents, _EXPONENTS)
        caps = _by_kind("max_children", max_children, _MAX_CHILDREN)
        for kind, fewest in zip(INNER, growth.FEWEST, strict=True):
            rows[kind] = _chances(f"transitions[{kind!r}]", rows[kind])
            if kind != "prime" and getattr(rows[kind], kind) > 0:
                raise ValueError(
                    f"the transition from {kind} to {kind} is forbidden, as the two nodes would "
                    "be one; give it the chance 0"
                )
            powers[kind] = check_float(
                f"exponents[{kind!r}]", powers[kind], -MAX_EXPONENT, MAX_EXPONENT
            )
            if caps[kind] is not None:
                caps[kind] = check_int(f"max_children[{kind!r}]", caps[kind], fewest)
        settle(
            self,
            n=check_int("n", n, 1, MAX_VERTICES),
            root=_chances("root", root),
            transitions=ByKind(**rows),
            exponents=ByKind(**powers),
            max_children=ByKind(**caps),
            gamma=check_float("gamma", gamma, 0),
            prime_degree=check_float("prime_degree", prime_degree, 0),
        )
        if self.n < growth.PATH and self.root.series == self.root.parallel == 0:
            raise ValueError(f"a prime root needs four vertices, got n={n}; allow another kind")
        if self.n * min(self.prime_degree, self.n) / 2 > MAX_OUTER_EDGES:
            raise ValueError(
                f"outer graphs may have at most {MAX_OUTER_EDGES:,} edges; "
                f"lower prime_degree to {2 * MAX_OUTER_EDGES // self.n:,}, or lower n"
            )

    @property
    def parameters(self) -> dict[str, Any]:
        """The arguments that make this model, ready for JSON."""
        return {name: _plain(value) for name, value in vars(self).items()}

    def _grow(
        self, rng: np.random.Generator, template: growth.Template | None = None
    ) -> tuple[Sequence[Any], Shape]:
        """The prime nodes that a template keeps are left without edges."""
        tables = self._kind_table(), self._children_table(), growth.urn_weights(self.n, self.gamma)
        kind, start, vertex, kept = growth.nodes(rng, *tables, template)
        drawn = np.where(kept, LEAF, kind)
        edges = growth.primes(rng, drawn, start, vertex, self.n, self.prime_degree)
        return range(self.n), Shape(kind, start, vertex, *edges)

    def _kind_table(self) -> Floats:
        large = np.array([*self.transitions, self.root])
        # The kinds that a small node may have under each kind of parent, and as the root.
        allowed = np.array([[0, 1, 1], [0, 0, 1], [0, 1, 0], [0, 1, 1]])
        small = np.where((large * allowed).any(axis=1, keepdims=True), large * allowed, allowed)
        table = np.stack([small, large], axis=1).cumsum(axis=2)
        return np.asarray(table / table[:, :, -1:])

    def _children_table(self) -> Floats:
        laws, counts = np.zeros((LEAF, self.n + 1)), np.arange(self.n + 1.0)
        for kind in range(LEAF):
            allowed = slice(growth.FEWEST[kind], (self.max_children[kind] or self.n) + 1)
            np.power(counts[allowed], -self.exponents[kind], out=laws[kind, allowed])
        return np.cumsum(laws, axis=1, out=laws)


def urn(n: int, k: int, gamma: float, realizations: int, seed: int | None = None) -> Ints:
    """Share vertices among children by a Pólya urn, as `ModularModel` does.

    Parameters
    ----------
    n : int
        The number of vertices.
    k : int
        The number of children. Each starts with one vertex.
    gamma : float
        Each further vertex goes to a child with a chance proportional to its size ** gamma.
    realizations : int
        The number of urns.
    seed : int, optional
        The same seed gives the same sizes.

    Returns
    -------
    numpy.ndarray
        A row of k sizes for each realization.
    """
    n = check_int("n", n, 2, MAX_VERTICES)
    k = check_int("k", k, 2, n)
    weights = growth.urn_weights(n, check_float("gamma", gamma, 0))
    each = np.ones(check_int("realizations", realizations, 1, MAX_SIZES // k), np.int32)
    rng = np.random.default_rng(check_seed(seed))
    return growth.urns(rng, n * each, k * each, weights).reshape(-1, k)


def _plain(value: Any) -> Any:
    return dict(zip(INNER, map(_plain, value), strict=True)) if isinstance(value, ByKind) else value


def _by_kind(name: str, given: Any, default: ByKind[Any]) -> dict[str, Any]:
    given = given._asdict() if isinstance(given, ByKind) else given
    if not isinstance(given, Mapping):
        raise TypeError(f"{name} must be a dict with keys among {INNER}, got {given!r}")
    for kind in given:
        check_option(f"a kind in {name}", kind, INNER)
    return default._asdict() | dict(given)


def _chances(name: str, given: Chances) -> ByKind[float]:
    chances = _by_kind(name, {given: 1} if isinstance(given, str) else given, ByKind(0, 0, 0))
    row = ByKind(*(check_float(f"{name}[{kind!r}]", p, 0, 1) for kind, p in chances.items()))
    if not math.isclose(sum(row), 1):
        raise ValueError(f"the probabilities in {name} must sum to 1, got {sum(row):.10g}")
    return row
