"""The random hyperbolic graph, as Hua & Hovestadt (2021) define it."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.checks import check_float, check_int, check_positive, settle
from padic.engine.compiling import kernel, routine, step
from padic.engine.random import Word, stream, uniform
from padic.engine.union_find import UnionFind, finish, reset, union_all
from padic.hierarchy import MAX_VERTICES
from padic.models.base import Model
from padic.models.sampler import Stream, room_for, with_capacity

MAX_RADIUS = 300  # The product of two hyperbolic sines must fit a float.
MAX_EXPONENT = 300.0  # Past it, sinh x is e^x / 2 exactly, and its square would soon overflow.
BAND = 0.5  # The widest ring of points: across it, sinh r changes little.
FIRST_RADII, SECOND_RADII = 41, 25  # The grids that give the mean degree within a few per cent.
# The values of D at which that is tabulated: by ratio for sparse graphs, and evenly for dense ones.
_REACHES = np.union1d(np.geomspace(1e-9, 1, 37), np.linspace(0, 1, 33)[1:])


@dataclass(frozen=True, repr=False)
class Hyperbolic(Model):
    """Points in a hyperbolic disc of radius R = 2 ln n + C join if they are closer than D x R.

    Parameters
    ----------
    n : int
        The number of vertices.
    C : float
        The offset of the radius, which must leave R above 0.
    alpha : float
        Radii have a density proportional to sinh(alpha r), and angles are uniform.
    D : float
        The longest edge, as a fraction of R.

    Examples
    --------
    >>> model = Hyperbolic(136, C=-9.3, alpha=10, D=0.13)
    >>> round(model.radius, 3), round(model.degree_at(model.D), 1)
    (0.525, 2.6)
    """

    DENSITY = "D"
    EXACT_DEGREE = False
    COST = 14.0
    n: int
    C: float
    alpha: float
    D: float

    def __post_init__(self) -> None:
        settle(
            self,
            n=check_int("n", self.n, 1, MAX_VERTICES // 2),
            C=check_float("C", self.C),
            alpha=check_positive("alpha", self.alpha, 1e6),
            D=check_float("D, a fraction of the radius,", self.D, 0, 1),
        )
        if not 0 < self.radius <= MAX_RADIUS:
            raise ValueError(
                f"the disc's radius 2 ln n + C is {self.radius:.4g}, and must be above 0 and at "
                f"most {MAX_RADIUS}; so C must be above {-2 * math.log(self.n):.6g}"
            )

    @property
    def radius(self) -> float:
        """The disc's radius R."""
        return 2 * math.log(self.n) + self.C

    def _degree_at(self, density: float) -> float:
        if density == 0:
            return 0.0
        logs = np.interp(math.log(density), np.log(_REACHES), _log_chances(self.radius, self.alpha))
        return (self.n - 1) * math.exp(logs)

    def _densities_at(self, degrees: Floats) -> Floats:
        logs = np.log(np.maximum(degrees, 1e-300) / max(1, self.n - 1))
        reach = np.interp(logs, _log_chances(self.radius, self.alpha), np.log(_REACHES))
        return np.where(degrees > 0, np.exp(reach), 0)

    @classmethod
    def _grid(cls, n: int) -> dict[str, Iterable[Any]]:
        """Four alphas on seven discs, from nearly flat to C = 0."""
        natural = 2 * math.log(n)
        radii = {0.5, 2.0, 4.0, *(max(0.25, natural + C) for C in (-4.5, -3, -1.5, 0))}
        return {"C": [r - natural for r in sorted(radii)], "alpha": [0.6, 1.0, 3.0, 10.0]}

    def _scaled(self, factor: float) -> dict[str, float]:
        """A large radius moves by less than the factor."""
        return {"alpha": self.alpha * factor, "C": self.C + min(self.radius, 2.5) * (factor - 1)}

    def _stream(self, densities: Floats) -> Stream:
        capacity = room_for(self._stored_edges(densities[-1]))
        reach = densities[-1] * self.radius
        bands = min(self.n, math.ceil(self.radius / min(BAND, max(reach, 1e-12))))
        limits = np.sinh(densities * self.radius / 2) ** 2
        return functools.partial(
            _run, _Disc(self.radius, self.alpha, reach, limits), bands, capacity
        )


@functools.lru_cache(maxsize=512)
def _log_chances(radius: float, alpha: float) -> Floats:
    """The log of the chance that two points are joined, for each D of `_REACHES`."""

    def cells(borders: Floats) -> tuple[Floats, Floats]:
        below = np.exp(alpha * (borders - radius)) * np.expm1(-alpha * borders) ** 2
        weights = np.diff(below) / math.expm1(-alpha * radius) ** 2
        return (borders[..., 1:] + borders[..., :-1]) / 2, weights

    inner = max(0, radius - 10 / max(alpha - 0.5, 1e-9))  # Points further in add almost nothing.
    reach = (_REACHES * radius)[:, None]
    first, first_weights = cells(np.linspace(inner, radius, FIRST_RADII))
    near = np.maximum(inner, first - reach), np.minimum(radius, first + reach)
    second, second_weights = cells(np.linspace(*near, SECOND_RADII, axis=-1))
    spare = np.sinh(reach[..., None] / 2) ** 2 - np.sinh((second - first[:, None]) / 2) ** 2
    sines = np.sqrt((spare / np.sinh(first)[:, None] / np.sinh(second)).clip(0, 1))
    chances = (np.arcsin(sines) * second_weights).sum(axis=2) * first_weights * 2 / np.pi
    logs: Floats = np.maximum.accumulate(np.log(chances.sum(axis=1) + 1e-300))
    return logs


class _Disc(NamedTuple):
    radius: float
    alpha: float
    reach: float  # The longest edge.
    limits: Floats  # sinh^2(d / 2) at each density.


class _Points(NamedTuple):
    """Points in rings of equal width, each ring sorted by angle."""

    drawn: Floats  # By angle alone: each point's angle and radius.
    rows: Floats  # By ring: each point's angle, in turns, with e^r and sinh r.
    starts: NDArray[np.int64]  # Where each ring starts in `rows`.
    least: Floats  # Each ring's smallest sinh r.


def _run(
    disc: _Disc, bands: int, capacity: int, sets: UnionFind, key: np.uint64, first: int
) -> None:
    n = len(sets.size)
    points = _Points(
        np.empty((n, 2)), np.empty((n, 3)), np.empty(bands + 2, np.int64), np.empty(bands)
    )

    def attempt(capacity: int) -> int:
        found, edges = np.empty((capacity, 3), np.uint32), np.empty(2 * capacity, np.uint32)
        return _grow(sets, key, first, disc, points, found, edges)

    with_capacity(capacity, attempt)


@routine
def half_sinh_squared(one: float, other: float, sinhs: float, turns: float) -> float:
    """sinh^2(d / 2) for two points, from each e^r, the product of their sinh r, and their angle.

    The textbook form, cosh d = cosh r cosh r' - sinh r sinh r' cos(angle), cancels badly.
    """
    sine = math.sin(math.pi * turns)
    return (one - other) * (one - other) / (4 * one * other) + sinhs * sine * sine


@step
def _draw_points(state: Word, disc: _Disc, points: _Points) -> None:
    drawn, rows, starts, least = points
    bands, half = len(least), disc.alpha * disc.radius / 2
    for band in range(bands):
        starts[band + 2], least[band] = 0, np.inf
    starts[0] = starts[1] = 0
    angle, rim = 0.0, math.sinh(min(half, MAX_EXPONENT))
    for point in range(len(drawn)):  # Exponential gaps give the angles already sorted.
        state, u = uniform(state)
        angle -= math.log(u)
        state, u = uniform(state)
        y = math.sqrt(u) * rim  # sinh(alpha r / 2), by inverting the radii's distribution.
        r = math.log(y + math.sqrt(y * y + 1)) if y > 1e-3 else y - y * y * y / 6  # asinh y.
        r = 2 * (r + max(half - MAX_EXPONENT, 0.0)) / disc.alpha
        drawn[point, 0], drawn[point, 1] = angle, r
        starts[min(int(r / disc.radius * bands), bands - 1) + 2] += 1
    for band in range(bands):
        starts[band + 2] += starts[band + 1]
    for point in range(len(drawn)):
        band = min(int(drawn[point, 1] / disc.radius * bands), bands - 1)
        row, power = rows[starts[band + 1]], math.exp(drawn[point, 1])
        row[0], row[1], row[2] = drawn[point, 0] / angle, power, (power - 1 / power) / 2
        least[band] = min(least[band], row[2])
        starts[band + 1] += 1


@step
def _close_pairs(sets: UnionFind, disc: _Disc, points: _Points, found: NDArray[np.uint32]) -> int:
    """List the close pairs, each with the first density that joins it, and return their number."""
    rows, starts, least, limits = points.rows, points.starts, points.least, disc.limits
    count, rings = 0, int(disc.reach / disc.radius * len(least)) + 2
    for inner in range(len(least)):
        for outer in range(inner, min(len(least), inner + rings)):
            base, size = starts[outer], starts[outer + 1] - starts[outer]
            if size == 0 or starts[inner] == starts[inner + 1]:
                continue
            # No pair from these two rings can be further apart in angle than this.
            sine = math.sqrt(limits[-1] / (least[inner] * least[outer] + 1e-300))
            window = math.asin(min(sine, 1.0)) / math.pi
            low, lap = 0, -1.0  # The window's first point, and its turn around the circle.
            for u in range(starts[inner], starts[inner + 1]):
                if sets.stop[0]:
                    return 0
                if inner == outer:
                    low, lap = (u + 1 - base, 0.0) if u + 1 - base < size else (0, 1.0)
                while rows[base + low, 0] + lap < rows[u, 0] - window:
                    low, lap = (low + 1, lap) if low + 1 < size else (0, lap + 1)
                v, shift = base + low, lap - rows[u, 0]
                while rows[v, 0] + shift <= window:
                    sinhs = rows[u, 2] * rows[v, 2]
                    gap = half_sinh_squared(rows[u, 1], rows[v, 1], sinhs, rows[v, 0] + shift)
                    if gap < limits[-1]:
                        if count < len(found):
                            grid = 0
                            for limit in range(len(limits) - 1):
                                if gap >= limits[limit]:
                                    grid += 1
                            found[count, 0], found[count, 1], found[count, 2] = u, v, grid
                        count += 1
                    v, shift = (v + 1, shift) if v + 1 < base + size else (base, shift + 1)
    return count


@kernel
def _grow(
    sets: UnionFind,
    key: Word,
    first: int,
    disc: _Disc,
    points: _Points,
    found: NDArray[np.uint32],
    edges: NDArray[np.uint32],
) -> int:
    ends = sets.ends
    for row in range(len(sets.logged)):
        _draw_points(stream(key, first + row), disc, points)
        count = _close_pairs(sets, disc, points, found)
        if count > len(found):
            return count
        for grid in range(len(ends)):  # A counting sort by density, which leaves `ends` right.
            ends[grid] = 0
        for edge in range(count):
            ends[found[edge, 2]] += 1
        total = 0
        for grid in range(len(ends)):
            ends[grid], total = total, total + ends[grid]
        for edge in range(count):
            place = ends[found[edge, 2]]
            edges[2 * place], edges[2 * place + 1] = found[edge, 0], found[edge, 1]
            ends[found[edge, 2]] += 1
        reset(sets, row)
        union_all(sets, edges)
        finish(sets)
    return 0
