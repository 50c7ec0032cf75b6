"""The adjacency matrix in the order of a tree, for groups and for modules alike."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import NDArray

PIXELS = 250  # A larger matrix is averaged down to this.
# Chosen by eye: the lightest and darkest shade, and the share of linked pixels that are lighter.
LIGHTEST, DARKEST, UNSATURATED = 0.2, 0.85, 0.95
_CORNERS = np.array([[0, 0], [0, 1], [1, 1], [1, 0]])


def draw_matrix(
    ax: Axes,
    n: int,
    blocks: NDArray[Any],
    first: NDArray[Any],
    size: NDArray[Any],
    weights: Any = 1,
    **outline: Any,
) -> None:
    """Draw solid blocks as `Tree.blocks` lists them, and outline squares along the diagonal."""
    cover = _coverage(n, blocks, weights)
    linked = (
        cover > 0.01 * np.min(weights, initial=1) / np.ceil(n / PIXELS) ** 2
    )  # Less than any pair's share is rounding.
    top = np.quantile(cover[linked], UNSATURATED) if linked.any() else 1
    shade = np.where(linked, np.interp(cover, [0, top], [LIGHTEST, DARKEST]), 0)
    ax.imshow(shade, "Greys", vmin=0, vmax=1, extent=(0, n, n, 0), interpolation_stage="data")
    squares = first[:, None, None] + size[:, None, None] * _CORNERS
    ax.add_collection(PolyCollection(list(squares), facecolors="none", **outline))
    ax.set(xlabel="vertices in tree order", xlim=(0, n), ylim=(n, 0), xticks=[0, n], yticks=[0, n])
    ax.spines[:].set_visible(True)


def _coverage(n: int, blocks: NDArray[Any], weights: Any = 1) -> NDArray[np.float64]:
    """The share of each pixel's pairs that are joined, without listing the blocks' pairs.

    Each corner of a block is spread over four pixels, and running sums then fill the block.
    """
    side = min(n, PIXELS)
    steps = np.zeros((side + 2) ** 2)
    cells, fractions = np.divmod(blocks.T * side / n, 1)
    borders = []  # For the top, bottom, left and right: two pixels, and the step at each.
    for cell, fraction, sign in zip(cells.astype(int), fractions, (1, -1, 1, -1), strict=True):
        borders += [(cell, sign * (1 - fraction)), (cell + 1, sign * fraction)]
    for row, down in borders[:4]:
        for column, across in borders[4:]:
            steps += np.bincount(row * (side + 2) + column, weights * down * across, len(steps))
    cover = steps.reshape(side + 2, -1).cumsum(0).cumsum(1)[:side, :side]
    return np.asarray(cover + cover.T)
