"""Nested circles, for every kind of tree. A place in the plane is a complex number."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from numpy.typing import NDArray

type Points = NDArray[np.complex128]
type Radii = NDArray[np.float64]

MAX_RING = 10  # More equal circles in one ring would leave too large a hole.
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
SUNFLOWER = 1.3  # At this scale, the two nearest seeds of a sunflower are just over 2 apart.
PADDING, PADDING_SHARE = 0.2, 0.03  # By eye: between a circle and those inside it.
CENTRING_STEPS = 30  # They bring the enclosing circle within a few per cent of the smallest.
ROUNDING = 1e-6


def nested_circles(
    parents: NDArray[Any], arrange: Callable[[int, Radii], Points | None] | None = None
) -> tuple[Points, Radii]:
    """Return each node's centre and radius. A leaf has radius 1, and the root lies at 0.

    A parent comes before its children. `arrange(node, radii)` may place a node's children itself.
    """
    centres, radii = np.zeros(len(parents), complex), np.ones(len(parents))
    depths = np.zeros(len(parents), int)
    order = np.argsort(parents, kind="stable")[1:]
    families = np.split(order, np.flatnonzero(np.diff(parents[order])) + 1) if len(order) else []
    for children in families:
        depths[children] = depths[parents[children[0]]] + 1
    for children in reversed(families):
        node = parents[children[0]]
        points = arrange(node, radii[children]) if arrange else None
        if points is None:
            points = side_by_side(radii[children])
            if len(children) == 2:  # Without the turn, nested pairs would all lie on one line.
                points = points * 1j ** depths[node]
        centres[children] = points = _centred(points, radii[children])
        radii[node] = (abs(points) + radii[children]).max() * (1 + PADDING_SHARE) + PADDING
    for children in families:
        centres[children] += centres[parents[children[0]]]
    return centres, radii


def side_by_side(radii: Radii) -> Points:
    """Pack circles closely. Equal ones keep their order, and their symmetry."""
    turns = np.arange(len(radii))
    if len(radii) == 1:
        return np.zeros(1, complex)
    if np.ptp(radii) > ROUNDING:
        order = np.argsort(-radii, kind="stable")
        return _along_the_front(radii[order])[np.argsort(order)]
    if len(radii) <= MAX_RING:
        angle = np.pi / len(radii)
        return np.asarray(1j * radii.max() / np.sin(angle) * np.exp(-2j * angle * turns))
    return np.asarray(SUNFLOWER * radii * np.sqrt(turns + 0.5) * np.exp(1j * GOLDEN_ANGLE * turns))


def draw_circles(ax: Axes, centres: Points, radii: Radii, **look: Any) -> None:
    """Draw circles, by default faint and grey, and make room for them."""
    xy = np.column_stack([centres.real, centres.imag])
    look = look or {"facecolors": "#0000000A", "edgecolors": "#00000040", "linewidths": 0.6}
    where: dict[str, Any] = {"units": "xy", "offsets": xy, "offset_transform": ax.transData}
    ax.add_collection(EllipseCollection(2 * radii, 2 * radii, 0, **where, **look))
    ax.update_datalim(np.vstack([xy - radii[:, None], xy + radii[:, None]]))
    ax.margins(0.01)
    ax.set_aspect("equal")
    ax.set_axis_off()


def _along_the_front(radii: Radii) -> Points:
    """Lay each circle against two on the rim, nearest to the middle (Wang et al. 2006)."""
    points, front = np.zeros(len(radii), complex), np.array([0, 1])
    points[:2] = -radii[1], radii[0]
    for new, radius in enumerate(radii[2:], 2):
        following = np.roll(front, -1)
        contacts = points[front] * radii[following] + points[following] * radii[front]
        nearest = abs(contacts / (radii[front] + radii[following])).argmin()
        front = np.roll(front, -1 - nearest)  # The gap now lies between its last and its first.
        while True:
            (a, b), (to_a, to_b) = points[front[[-1, 0]]], radii[front[[-1, 0]]] + radius
            cosine = (to_a**2 + abs(b - a) ** 2 - to_b**2) / (2 * to_a * abs(b - a))
            points[new] = a + to_a * np.exp(1j * (np.angle(b - a) - np.arccos(min(cosine, 1))))
            gaps = abs(points[front] - points[new]) - radii[front] - radius
            if not len(hit := np.flatnonzero(gaps < -ROUNDING)):
                break
            # The rim closes over the shorter way to a circle that is in the way.
            is_ahead = radii[front[: hit[0]]].sum() <= radii[front[hit[-1] + 1 :]].sum()
            front = front[hit[0] :] if is_ahead else front[: hit[-1] + 1]
        front = np.append(front, new)
    return points


def _centred(points: Points, radii: Radii) -> Points:
    """Move the middle towards the farthest point, ever less, and keep the best place."""
    best = moved = points
    if np.ptp(radii) > ROUNDING or abs(points.mean()) > radii.min():
        for step in range(2, CENTRING_STEPS):
            far = (abs(moved) + radii).argmax()
            moved = moved - (moved[far] + radii[far] * np.exp(1j * np.angle(moved[far]))) / step
            best = min(best, moved, key=lambda x: (abs(x) + radii).max())
    return best
