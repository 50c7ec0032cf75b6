"""What every model of component sizes shares: one density, and one stream of edges."""

from __future__ import annotations

import dataclasses
import functools
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from padic.checks import check_int, check_seed
from padic.engine.census import Counts, census, column
from padic.engine.forest import Forest, plant
from padic.engine.pool import Pool, chunks
from padic.engine.random import derive

if TYPE_CHECKING:
    import networkx as nx

Floats = NDArray[np.float64]
Stream = Callable[[Forest, np.uint64, int], None]  # Fills a forest, from a key and a first index.

MAX_RESULT_BYTES = 4 * 2**30
MAX_GRAPH = 2 * 10**7  # Vertices plus edges of a networkx graph, which takes 200 bytes for each.
MAX_STORED_EDGES = 10**8  # For the models that must remember their edges.


class Model(ABC):
    """A random graph that only gains edges as its density grows.

    A subclass is a frozen dataclass. It names its density, relates it to the mean degree, and
    provides a stream; sweeps, graphs, fits and tests all follow from those.
    """

    DENSITY: ClassVar[str]
    COST: ClassVar[float] = 1.0  # Rough time per vertex or edge, as a multiple of ER's.
    EXACT_DEGREE: ClassVar[bool] = True  # Whether `degree_at` holds in small graphs too.
    n: int

    @property
    @abstractmethod
    def max_density(self) -> float:
        """The largest density that the model allows."""

    @abstractmethod
    def degree_at(self, density: float) -> float:
        """Return the expected mean degree at a density."""

    @abstractmethod
    def _densities_at(self, degrees: Floats) -> Floats:
        """Invert `degree_at`, without regard to `max_density`."""

    @abstractmethod
    def _stream(self, densities: Floats) -> Stream:
        """Return the sampler for ascending, distinct densities. It must survive pickling."""

    @classmethod
    @abstractmethod
    def candidates(cls, n: int, **fixed: Any) -> list[Self]:
        """Return the shapes that a fit tries, given the parameters that stay fixed."""

    def neighbours(self, factor: float, fixed: Sequence[str]) -> list[Self]:
        """Return the shapes a `factor` away in each continuous parameter that is not fixed."""
        return []

    def refinements(self) -> list[Self]:
        """Return the shapes around this one that lie between the `candidates`."""
        return self.neighbours(1.18, ())

    def _throws_at(self, density: float) -> float:
        """The mean degree with the stream's loops and repeats, which sets time and memory."""
        return self.degree_at(density)

    @property
    def _max_ordered(self) -> float:
        """The largest density up to which the stream's edges come in order of density."""
        return self.max_density

    def __repr__(self) -> str:
        shown = (
            f"{name}={value:.6g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in self.parameters.items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"

    def _vertices(self) -> Sequence[int]:
        return range(self.n)

    @property
    def density(self) -> float:
        """The value of the parameter that `sweep` varies."""
        value: float = getattr(self, self.DENSITY)
        return value

    @property
    def parameters(self) -> dict[str, Any]:
        """The keywords that make this model again, as plain values."""
        return dataclasses.asdict(self)  # type: ignore[call-overload, no-any-return]

    def at(self, density: float) -> Self:
        """Return the same model at another density.

        >>> import padic
        >>> padic.ER(10, p=0.1).at(0.5)
        ER(n=10, p=0.5)
        """
        return dataclasses.replace(self, **{self.DENSITY: density})  # type: ignore[type-var]

    def densities_at(self, degrees: Sequence[float] | Floats) -> Floats:
        """Return the density for each mean degree, or `max_density` where that is out of reach.

        >>> import padic
        >>> padic.ER(11, p=0).densities_at([1, 20]).tolist()
        [0.1, 1.0]
        """
        return np.minimum(self._densities_at(np.asarray(degrees, float)), self.max_density)

    def graph(self, seed: int | None = None) -> nx.Graph:
        """Draw one graph: the first realization of `largest_components` with the same seed.

        >>> import padic
        >>> padic.ER(5, p=1).graph(seed=1).number_of_edges()
        10
        """
        import networkx as nx

        size = self.n * (1 + self._throws_at(self.density) / 2)
        if size > MAX_GRAPH:
            raise ValueError(
                f"this graph would have about {size:,.0f} vertices and edges, and the limit is "
                f"{MAX_GRAPH:,}; largest_components() needs no graph"
            )
        seed = check_seed(seed)
        pairs = self._pairs(derive(seed), 0)
        vertices = self._vertices()
        ends = map(vertices.__getitem__, pairs.ravel().tolist())
        graph = nx.empty_graph(sorted(vertices))
        graph.add_edges_from(zip(ends, ends, strict=True))
        parameters = {"model": type(self).__name__, **self.parameters}
        graph.graph.update(seed=seed, parameters=json.dumps(parameters))  # For an export.
        return graph

    def adjacency(self, key: int, row: int) -> Any:
        """Return the sparse matrix of one realization, as the samplers number them."""
        from scipy.sparse import csr_array

        u, v = self._pairs(key, row).T
        return csr_array((np.ones(2 * len(u)), (np.r_[u, v], np.r_[v, u])), (self.n, self.n))

    def _pairs(self, key: int, row: int) -> NDArray[np.int64]:
        forest = self._logged(np.array([self.density], float), key, range(row, row + 1))
        u, v = forest.log[: 2 * forest.logged[0]].reshape(-1, 2).T
        names = np.minimum(u, v).astype(np.int64) * self.n + np.maximum(u, v)
        return np.column_stack(np.divmod(np.unique(names[u != v]), self.n))

    def largest_components(
        self,
        realizations: int,
        k: int = 3,
        *,
        seed: int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> NDArray[np.int32]:
        """Return the k largest component sizes of each realization, descending, padded with 0.

        >>> import padic
        >>> padic.ER(5, p=1).largest_components(2, k=3, seed=1).tolist()
        [[5, 0, 0], [5, 0, 0]]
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
        """Return `largest_components` at each density, with shape (densities, realizations, k).

        Each realization grows through all the densities in one pass, so its rows are correlated.
        The result does not depend on the workers or the executor.

        >>> import padic
        >>> padic.ER(5, p=0).sweep([1, 0], 1, k=2, seed=1).tolist()
        [[[5, 0]], [[1, 1]]]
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
        """Return a sampler of the k largest sizes and the counts between `bins`, by density."""
        draw = functools.partial(
            sizes_of_stream, self._stream(densities), self.n, len(densities), k, bins
        )
        work = self.n * (1 + self._throws_at(densities[-1])) * 3e-9 * self.COST
        width = k + len(bins) - 1
        return Sampler(draw, work + len(densities) * (2e-8 + 5e-9 * width), len(densities), width)

    def graph_sampler(self, edges: int | None, k: int, bins: tuple[int, ...]) -> Sampler:
        """Return a sampler of each graph's `census`, once it has grown to that many edges.

        Without `edges`, each graph is drawn at the model's own density.
        """
        degree = self._throws_at(self.density) if edges is None else 2 * edges / self.n
        work = self.n * ((1 + degree) * 1e-8 * (2 + self.COST) + degree**2 * 1e-9)
        width = k + len(bins) - 1 + len(Counts._fields)
        draw = functools.partial(self._census, edges, k, bins)
        return Sampler(draw, work + 1e-8 * width, 1, width)

    def _census(
        self, edges: int | None, k: int, bins: tuple[int, ...], key: int, rows: range
    ) -> Floats:
        if edges is None:
            forest = self._logged(np.array([self.density], float), key, rows)
            return census(self.n, forest.log, forest.logged, len(forest.log), k, bins)
        for margin in (1.1, 2.5, 8):  # A model that still falls short shows it in its edge count.
            ample = margin * (edges + 5 * edges**0.5 + 5)
            # Fine steps keep the stream in order of density.
            grid = self.densities_at(np.geomspace(edges / 2 + 1, ample, 32) * 2 / self.n)
            forest = self._logged(np.unique(np.minimum(grid, self._max_ordered)), key, rows)
            found = census(self.n, forest.log, forest.logged, edges, k, bins)
            reached = found[0, :, column("edges")]
            if grid[-1] == self.max_density or (reached == edges).all():
                break
            if reached.max() < edges / 3:
                break
        return found

    def _logged(self, densities: Floats, key: int, rows: range) -> Forest:
        stream = self._stream(densities)
        room = int(len(rows) * (0.6 * self.n * self._throws_at(densities[-1]) + 50)) + 1
        while True:  # The same key gives the same stream, so a second pass has exactly the room.
            forest = plant(self.n, len(densities), len(rows), 1, room=room)
            stream(forest, np.uint64(key), rows.start)
            if (needed := int(forest.logged.max(initial=0))) <= room:
                return forest
            room = needed


def sizes_of_stream(
    stream: Stream, n: int, steps: int, k: int, bins: tuple[int, ...], key: int, rows: range
) -> NDArray[np.int32]:
    """Return the largest and the binned sizes of these realizations of a stream."""
    forest = plant(n, steps, len(rows), k, bins)
    stream(forest, np.uint64(key), rows.start)
    return forest.out


class Sampler(NamedTuple):
    """`draw(key, rows)` gives an array of shape (steps, rows, width), at about `seconds` a row.

    The time is a formula, never a measurement, so that whatever it decides is reproducible.
    """

    draw: Callable[[int, range], NDArray[Any]]
    seconds: float
    steps: int
    width: int

    def blocks(
        self,
        key: int,
        realizations: int,
        pool: Pool | None = None,
        reduce: Callable[[NDArray[Any]], Any] = np.asarray,
    ) -> Iterator[Any]:
        """Yield each chunk's samples in order, reduced where they were drawn; no pool runs here."""
        task = functools.partial(_reduced, self.draw, reduce, key)
        parts = chunks(realizations, self.seconds, 4 * self.steps * self.width)
        if pool is None:
            return map(task, parts)
        self.compile()
        return pool.map(task, parts, "Simulating")

    def samples(self, key: int, realizations: int, pool: Pool | None = None) -> NDArray[Any]:
        """Return all the chunks' samples as one array."""
        return np.hstack(list(self.blocks(key, realizations, pool)))

    def compile(self) -> None:
        """Compile the kernels on this thread, where an interrupt is heard, by drawing nothing."""
        self.draw(0, range(0))


def _reduced(draw: Callable[..., Any], reduce: Callable[..., Any], key: int, rows: range) -> Any:
    return reduce(draw(key, rows))


def stored_edges(model: Model, density: float) -> int:
    """Return the expected number of edges, for a stream that keeps them all; refuse too many."""
    edges = model.n * model._throws_at(density) / 2
    if edges > MAX_STORED_EDGES:
        raise ValueError(
            f"{model.DENSITY} = {density:g} gives about {edges:,.0f} edges, and the limit for "
            f"{type(model).__name__} is {MAX_STORED_EDGES:,}; lower it, or n"
        )
    return int(edges)


def with_room(room: int, attempt: Callable[[int], int]) -> None:
    """Run `attempt` until it has room: it returns what it needs, and draws the same each time."""
    while (needed := attempt(room)) > room:
        room = needed + needed // 4
