"""What every model of component sizes shares: one density, and one stream of edges."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.checks import check_int, check_seed
from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.engine.union_find import UnionFind, allocate_sets
from padic.models.sampler import Sampler, Stream, sizes_of_stream

if TYPE_CHECKING:
    import networkx as nx


MAX_RESULT_BYTES = 4 * 2**30
MAX_GRAPH = 2 * 10**7  # Vertices plus edges of a networkx graph, which takes 200 bytes for each.
MAX_STORED_EDGES = 10**8  # For the models that must remember their edges.
LOG_MARGIN, LOG_SPARE = 1.2, 50  # A log with this much room beyond the mean seldom overflows.
# Rough, as measured: for a vertex or an end, for a snapshot, and for each of its columns.
SECONDS_PER_STEP, SECONDS_PER_SNAPSHOT, SECONDS_PER_COLUMN = 3e-9, 2e-8, 5e-9


class Model(ABC):
    """A random graph that only gains edges as its density grows.

    A subclass is a frozen dataclass. It names its density in `DENSITY`, relates that to the mean
    degree, and provides a stream of edges; sweeps, graphs, fits and tests all follow from those.
    Its other parameters are shape parameters, whose values `_grid` and `_scaled` offer to a fit.

    Attributes
    ----------
    n : int
        The number of vertices, at most 10^8.
    """

    DENSITY: ClassVar[str]
    COST: ClassVar[float] = 1.0  # Rough time per vertex or edge, as a multiple of ER's.
    EXACT_DEGREE: ClassVar[bool] = True  # Whether `degree_at` holds in small graphs too.
    n: int

    @abstractmethod
    def _degree_at(self, density: float) -> float:
        """The expected mean degree."""

    @abstractmethod
    def _densities_at(self, degrees: Floats) -> Floats:
        """Invert `degree_at`, without regard to `max_density`."""

    @abstractmethod
    def _stream(self, densities: Floats) -> Stream:
        """The stream of edges through ascending, distinct densities. It must be picklable."""

    @classmethod
    def _grid(cls, n: int) -> dict[str, Iterable[Any]]:
        """The values that a fit tries for each shape parameter."""
        return {}

    def _scaled(self, factor: float) -> dict[str, float]:
        """Each continuous shape parameter, moved by a factor."""
        return {}

    def _stream_degree(self, density: float) -> float:
        """The mean degree with the stream's self-loops and repeats, which sets time and memory."""
        return self.degree_at(density)

    def _stored_edges(self, density: float) -> int:
        """The expected number of edges, for a stream that keeps them all; refuse too many."""
        edges = self.n * self._stream_degree(density) / 2
        if edges > MAX_STORED_EDGES:
            raise ValueError(
                f"{self.DENSITY} = {density:g} gives about {edges:,.0f} edges, and the limit for "
                f"{type(self).__name__} is {MAX_STORED_EDGES:,}; lower it, or n"
            )
        return int(edges)

    @property
    def _max_ordered(self) -> float:
        """The largest density up to which the stream's edges come in order of density."""
        return self.max_density

    def _vertices(self) -> Sequence[int]:
        return range(self.n)

    def _logged(self, densities: Floats, key: int, rows: range) -> UnionFind:
        """Run the stream with its edges logged."""
        stream, edges = self._stream(densities), self.n * self._stream_degree(densities[-1]) / 2
        capacity = int(len(rows) * (LOG_MARGIN * edges + LOG_SPARE)) + 1
        while True:  # The same key gives the same stream, so a second pass fits exactly.
            sets = allocate_sets(self.n, len(densities), len(rows), 1, capacity=capacity)
            stream(sets, np.uint64(key), rows.start)
            if (needed := int(sets.logged.max(initial=0))) <= capacity:
                return sets
            capacity = needed

    def _edges(self, key: int, row: int) -> NDArray[np.int64]:
        """The sorted edges of one realization, a row each, without self-loops and repeats."""
        sets = self._logged(np.array([self.density], float), key, range(row, row + 1))
        u, v = sets.log[: 2 * sets.logged[0]].reshape(-1, 2).T
        codes = np.minimum(u, v).astype(np.int64) * self.n + np.maximum(u, v)
        return np.column_stack(np.divmod(np.unique(codes[u != v]), self.n))

    def _replace(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)  # type: ignore[type-var]

    def __repr__(self) -> str:
        shown = (
            f"{name}={value:.6g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in self.parameters.items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"

    @property
    def density(self) -> float:
        """The value of the parameter that `sweep` varies."""
        value: float = getattr(self, self.DENSITY)
        return value

    @property
    def max_density(self) -> float:
        """The largest density that the model allows."""
        return 1.0

    @property
    def parameters(self) -> dict[str, Any]:
        """The keywords that make this model again, as plain values."""
        return dataclasses.asdict(self)  # type: ignore[call-overload, no-any-return]

    def at(self, density: float) -> Self:
        """Return the same model at another density.

        Parameters
        ----------
        density : float
            The new value of `p`, `R`, `D`, `edges` or `mean_degree`, whichever the model has.

        Returns
        -------
        Model
            A copy with the same shape parameters.

        Examples
        --------
        >>> padic.ER(10, p=0.1).at(0.5)
        ER(n=10, p=0.5)
        """
        return self._replace(**{self.DENSITY: density})

    def degree_at(self, density: float) -> float:
        """Return the expected mean degree at a density.

        Parameters
        ----------
        density : float
            As in `at`.

        Returns
        -------
        float
            Exact, except for `Overdispersed` (within 1%) and `Hyperbolic` (a few per cent).
        """
        return self._degree_at(density)

    def densities_at(self, degrees: Sequence[float] | Floats) -> Floats:
        """Return the density that gives each mean degree.

        Parameters
        ----------
        degrees : sequence of float
            Expected mean degrees.

        Returns
        -------
        numpy.ndarray
            The densities, with `max_density` for a degree that is out of reach.

        Examples
        --------
        >>> padic.ER(11, p=0).densities_at([1, 20]).tolist()
        [0.1, 1.0]
        """
        return np.minimum(self._densities_at(np.asarray(degrees, float)), self.max_density)

    def at_degree(self, degree: float) -> Self:
        """Return the same model at a mean degree, or as near to it as the model can come.

        Parameters
        ----------
        degree : float
            The expected mean degree.

        Returns
        -------
        Model
            A copy with the same shape parameters.
        """
        return self.at(self.densities_at([degree])[0])

    @classmethod
    def candidates(cls, n: int, **fixed: Any) -> list[Self]:
        """Return the models that a fit starts from: a grid of shape parameters, at density 0.

        Parameters
        ----------
        n : int
            The number of vertices.
        **fixed
            Shape parameters that keep the given value.

        Returns
        -------
        list of Model
            One for each point of the grid.
        """
        grid = cls._grid(n) | {name: [x] for name, x in fixed.items() if x is not None}
        points = (dict(zip(grid, x, strict=True)) for x in itertools.product(*grid.values()))
        return [cls(**{"n": n, cls.DENSITY: 0, **point}) for point in points]

    def neighbours(self, factor: float = 1.18, fixed: Collection[str] = ()) -> list[Self]:
        """Return the models with one continuous shape parameter a factor above or below.

        Parameters
        ----------
        factor : float
            The size of the step.
        fixed : collection of str
            The parameters that may not move.

        Returns
        -------
        list of Model
            Two for each parameter that moves.
        """
        steps = [*self._scaled(factor).items(), *self._scaled(1 / factor).items()]
        return [self._replace(**{name: value}) for name, value in steps if name not in fixed]

    def _refinements(self) -> list[Self]:
        """The models around this one that lie between the `candidates`."""
        return self.neighbours()

    def graph(self, seed: int | None = None) -> nx.Graph:
        """Draw one graph: the first realization of `largest_components` with the same seed.

        Parameters
        ----------
        seed : int, optional
            By default it is fresh, and kept in `graph.graph["seed"]`.

        Returns
        -------
        networkx.Graph
            A simple graph. A PARG's vertices are its labels; other models number theirs from 0.

        Raises
        ------
        ValueError
            If it would have more than 2 x 10^7 vertices and edges.
        """
        import networkx as nx

        size = self.n * (1 + self._stream_degree(self.density) / 2)
        if size > MAX_GRAPH:
            raise ValueError(
                f"this graph would have about {size:,.0f} vertices and edges, and the limit is "
                f"{MAX_GRAPH:,}; largest_components() needs no graph"
            )
        seed, vertices = check_seed(seed), self._vertices()
        ends = map(vertices.__getitem__, self._edges(derive(seed), 0).ravel().tolist())
        graph = nx.empty_graph(sorted(vertices))
        graph.add_edges_from(zip(ends, ends, strict=True))
        parameters = {"model": type(self).__name__, **self.parameters}
        graph.graph.update(seed=seed, parameters=json.dumps(parameters))  # For an export.
        return graph

    def largest_components(
        self,
        realizations: int,
        k: int = 3,
        *,
        seed: int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> NDArray[np.int32]:
        """Draw the sizes of the largest components, without building any graph.

        Parameters
        ----------
        realizations : int
            The number of graphs.
        k : int
            How many sizes to keep of each.
        seed : int, optional
            The same seed gives the same result, on any workers. By default it is fresh.
        workers : int, optional
            The number of threads; by default one for each usable CPU.
        executor : concurrent.futures.Executor, optional
            Where to simulate instead, such as a Dask client's `get_executor()`.

        Returns
        -------
        numpy.ndarray
            The sizes, of shape (realizations, k). Each row descends, and is padded with 0.

        Examples
        --------
        >>> sizes = padic.ER(1000, p=2 / 1000).largest_components(500, seed=1)
        >>> print((sizes[:, 0].mean() / 1000).round(2))  # The giant component's share.
        0.8
        """
        sizes: NDArray[np.int32] = self.sweep(
            [self.density], realizations, k, seed=seed, workers=workers, executor=executor
        )[0]
        return sizes

    def sweep(
        self,
        densities: Sequence[float] | Floats,
        realizations: int,
        k: int = 3,
        *,
        seed: int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> NDArray[np.int32]:
        """Draw `largest_components` at many densities, for little more than the cost of one.

        Each realization grows through all the densities in one pass, so its rows are correlated.

        Parameters
        ----------
        densities : sequence of float
            Values of the model's density, in any order.
        realizations : int
            The number of graphs.
        k : int
            How many sizes to keep of each.
        seed : int, optional
            The same seed gives the same result, on any workers. By default it is fresh.
        workers : int, optional
            The number of threads; by default one for each usable CPU.
        executor : concurrent.futures.Executor, optional
            Where to simulate instead, such as a Dask client's `get_executor()`.

        Returns
        -------
        numpy.ndarray
            The sizes, of shape (densities, realizations, k).

        Raises
        ------
        ValueError
            If a density is out of range, or the result would take more than 4 GiB.

        Examples
        --------
        >>> sizes = padic.ER(1000, p=0).sweep([0.0005, 0.002, 0.004], 500, seed=1)
        >>> print((sizes[..., 0].mean(axis=1) / 1000).round(2))
        [0.01 0.8  0.98]
        """
        pool, key = Pool(workers, executor), derive(check_seed(seed))
        if np.ndim(densities) != 1 or not len(densities):
            raise ValueError(f"densities must list one or more values of {self.DENSITY}")
        values = np.array([self.at(value).density for value in densities], float)
        shape = len(values), check_int("realizations", realizations, 1), check_int("k", k, 1)
        if (size := 4 * shape[0] * shape[1] * shape[2]) > MAX_RESULT_BYTES:
            raise ValueError(
                f"the result would take {size / 2**30:,.1f} GiB, and the limit is "
                f"{MAX_RESULT_BYTES // 2**30} GiB; ask for fewer densities, realizations or sizes"
            )
        grid, places = np.unique(values, return_inverse=True)
        result, done = np.empty(shape, np.int32), 0
        for block in self.sampler(grid, k).blocks(key, realizations, pool):
            ordered = block if np.array_equal(grid, values) else block[places]
            result[:, done : done + block.shape[1]] = ordered
            done += block.shape[1]
        return result

    def sampler(self, densities: Floats, k: int, bins: tuple[int, ...] = (1,)) -> Sampler:
        """Return the unchecked sampler behind `sweep`, which fits and tests draw from.

        Parameters
        ----------
        densities : numpy.ndarray
            Ascending, distinct densities.
        k : int
            How many of the largest sizes start each row.
        bins : tuple of int
            The boundaries of the size classes whose counts end each row.

        Returns
        -------
        Sampler
            Its `samples(key, realizations)` has the shape (densities, realizations, columns).
        """
        draw = functools.partial(
            sizes_of_stream, self._stream(densities), self.n, len(densities), k, bins
        )
        work = self.n * (1 + self._stream_degree(densities[-1])) * SECONDS_PER_STEP * self.COST
        width = k + len(bins) - 1
        snapshot = SECONDS_PER_SNAPSHOT + SECONDS_PER_COLUMN * width
        return Sampler(draw, work + len(densities) * snapshot, len(densities), width)
