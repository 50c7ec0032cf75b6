"""Matrices of links, similarities or distances: square, or one triangle."""

import math
from typing import Any

import numpy as np

from padic.io.assembly import FEW
from padic.io.grid import Grid
from padic.io.reading import Links, Reading, numbered, question
from padic.io.weights import check_distances, check_similarities
from padic.io.words import key, reads_as, standard_roles

# Distances with missing sites or ambiguous bases break the triangle inequality a little.
SAMPLE = 60  # The rows whose triples are checked.
SLACK, MAX_BROKEN = 1.25, 0.02  # The direct way may exceed a detour by this factor, or this often.
ROUNDING = 1e-6  # Two cells that differ by less than this share are the same.
STRIP = 16  # So many rows and columns of a large matrix fit the cache.
FILLED = 0.75  # A triangle has a number in more than this share of its cells.


def from_matrix(grid: Grid, reading: Reading) -> Links | None:
    """Read a table as a matrix, or return None if nothing shows it to be one."""
    has_header = _has_header(grid) if grid.has_header is None else grid.has_header
    first = grid.preview.iloc[int(has_header) :].iloc[:3, 1:].to_numpy().ravel()
    is_numeric = all(reads_as(cell, "number", "blank") for cell in first)
    if has_header:
        return _under_a_header(grid, is_numeric, reading)
    return _without_a_header(grid, reading) if is_numeric else None


def _has_header(grid: Grid) -> bool:
    (corner, *across), counting = grid.top, ["0", *numbered(len(grid.top))]
    if corner == "" or not all(reads_as(x, "number", "blank") for x in across):
        return True
    if not reads_as(corner, "number"):  # The names may be numbers.
        return len(set(across) & set(grid.left[1:])) >= max(2, len(across) - 1)
    if len(grid.top) != len(grid.left) - 1 or len(grid.top) <= 2:
        return False
    are_names = len(set(grid.top)) == len(grid.top) > FEW and grid.left[1] == "0"
    return are_names or grid.top in (counting[1:], counting[:-1])


def _under_a_header(grid: Grid, is_numeric: bool, reading: Reading) -> Links | None:
    (corner, *across), down = grid.top, grid.left[1:]
    if len(down) > len(across) + 2:
        return None
    # R's read.csv turns the heading 1 into X1, and a-b into a.b.
    names, by_key = set(down), {key(name).lstrip("x"): name for name in down}
    columns = [x if x in names else by_key.get(key(x).lstrip("x"), x) for x in across]
    is_distinct = len(names) == len(down) and len(set(columns)) == len(columns) > 1
    if is_distinct and set(columns) == names:
        return dense(down, _placed(grid.read(1, 1), down, columns, down), reading, key(corner))
    if not down or not is_numeric or standard_roles(grid.top):
        return None
    if is_distinct and len(down) > 2:  # Without a diagonal, a triangle needs no first or last row.
        is_lower = columns[1:] == down[:-1] or columns[1:] == down
        if is_lower or columns[:-1] in (down[1:], down):
            labels = [columns[0], *down] if is_lower else [*down, columns[-1]]
            values = _placed(grid.read(1, 1), down, columns, labels)
            if len(down) == len(columns) or _is_triangle(values, is_lower):
                return dense(labels, values, reading, key(corner))
    if len(across) > 2 and corner == "" and down == numbered(len(across)):  # R's row numbers.
        return dense(across, _square(grid.read(1, 1), len(across), grid), reading)
    is_bare = len(down) == len(grid.top) and all(reads_as(x, "number", "blank") for x in down)
    if len(across) > 2 and len(names & set(columns)) > 1 and not (is_bare and down[0] == "0"):
        raise question("matrix", grid.preview[-1:])
    if not is_bare:
        return None
    return _if_no_list(grid.top if corner else numbered(len(down)), grid.read(1, 0), grid, reading)


def _without_a_header(grid: Grid, reading: Reading) -> Links | None:
    size = len(grid.left)
    if size == len(grid.top) and all(reads_as(x, "number", "blank") for x in grid.left):
        return _if_no_list(numbered(size), grid.read(0, 0), grid, reading)
    is_list = len(grid.preview) == size > grid.preview.shape[1]
    if is_list or size < FEW or len(set(grid.left)) < size:
        return None
    values = grid.read(0, 1)  # Each row starts with its name.
    if values.shape[1] not in (size - 1, size):
        return None
    if values.shape[1] < size and np.isnan(values[1:, 0]).all():  # Its empty diagonal was lost.
        values = np.pad(values, ((0, 0), (1, 0)), constant_values=np.nan)
    values = _square(values, size, grid)
    has_diagonal = len(np.unique(values.diagonal())) == 1
    return dense(grid.left, values, reading) if has_diagonal else None


def _if_no_list(labels: list[str], values: Any, grid: Grid, reading: Reading) -> Links | None:
    """A small square that is neither symmetric nor all 0 and 1 may as well be a few links."""
    size = len(labels)
    values = _square(values, size, grid)
    if size <= FEW and not reading.kind:
        is_mirrored = (
            np.array_equal(values, values.T, True) and len(np.unique(values.diagonal())) == 1
        )
        if size <= 2 or not (is_mirrored or np.isin(values, (0, 1)).all()):
            return None
    return dense(labels, values, reading)


def _square(values: Any, size: int, grid: Grid) -> Any:
    if values.shape[1] > size:
        raise question("matrix", grid.preview[-1:])
    return _aligned(values, size)


def _placed(values: Any, down: list[str], across: list[str], labels: list[str]) -> Any:
    """Return the square whose rows and columns both follow the labels."""
    if values.shape[1] > len(across):
        raise question("matrix")
    values = _aligned(values, len(across))
    if down == across == labels:
        return values
    place, square = {x: i for i, x in enumerate(labels)}, np.full((len(labels),) * 2, np.nan)
    square[np.ix_([place[x] for x in down], [place[x] for x in across])] = values
    return square


def _aligned(values: Any, width: int) -> Any:
    """Pad the rows to a width. Those of an upper triangle that starts at the left move right."""
    if values.shape[1] < width:
        values = np.pad(values, ((0, 0), (0, width - values.shape[1])), constant_values=np.nan)
    if not np.isnan(values[-1, 1:]).all():
        return values
    is_known = ~np.isnan(values)
    for longest in (width - 1, width):
        inside = np.arange(width) < longest - np.arange(len(values))[:, None]
        if is_known.sum() == is_known[inside].sum() > FILLED * inside.sum():
            if not np.array_equal(values, values.T, equal_nan=True):
                rolled = (np.roll(row, width - longest + i) for i, row in enumerate(values))
                return np.array(list(rolled))
    return values


def _is_triangle(values: Any, is_lower: bool) -> bool:
    is_known = ~np.isnan(values)
    return not (np.triu(is_known, 1) if is_lower else np.tril(is_known, -1)).any()


def dense(labels: list[str], values: Any, reading: Reading, corner: str = "") -> Links:
    """Return the links of a square array, which it may change."""
    values = np.require(values, requirements="W")
    diagonal = values.diagonal().copy()
    np.fill_diagonal(values, np.nan)
    low, high = np.fmin.reduce(values, None), np.fmax.reduce(values, None)
    has_diagonal = np.nan_to_num(diagonal).any()
    weighted = bool(low < 0 or high > 1 or ((values > 0) & (values < 1)).any())
    if "dist" in corner or (weighted and not has_diagonal and _is_metric(values)):
        check_distances(
            reading, "each is 0 from itself, and no detour is shorter than the direct way"
        )
    if has_diagonal:
        check_similarities(reading, "the diagonal is not 0")
    # Whatever the measure of similarity, each profile is most like itself.
    reading.of_similarity = weighted and bool((diagonal >= high).all())
    if weighted and not reading.has_cut and reading.weight is not False:
        raise question("cut", low=low, high=high)
    if reading.max_distance is not None:
        reading.closeness(np.array([low]))  # It refuses a negative distance.
        return _distances(labels, values, reading)
    is_known = ~np.isnan(values)
    reading.tally("Cells with no value, read as no link", np.sum(~is_known) - len(labels))
    wanted = is_known & (values != 0)
    return Links("matrix", labels, np.argwhere(wanted), values[wanted] if reading.has_cut else None)


def _distances(labels: list[str], values: Any, reading: Reading) -> Links:
    """Each pair once. Most lie beyond the cut, so those are not even listed."""
    reach = np.inf if reading.lists_all else reading.max_distance
    pairs, distances, known, conflict = [], [], 0, None
    has_upper: Any = False
    has_lower: Any = False  # Zeros may only pad a triangle.
    for first in range(0, len(labels), STRIP):
        strip = slice(first, first + STRIP)
        upper, lower = values[strip, first:], values[first:, strip].T.copy()
        is_below = np.tri(len(upper), dtype=bool)
        upper[:, :STRIP][is_below] = lower[:, :STRIP][is_below] = np.nan
        has_upper, has_lower = has_upper or (upper > 0).any(), has_lower or (lower > 0).any()
        larger = np.fmax(upper, lower)
        if conflict is None and (differs := larger > (1 + ROUNDING) * np.fmin(upper, lower)).any():
            i, j = np.argwhere(differs)[0]
            ends = {"one": labels[first + i], "other": labels[first + j]}
            conflict = question("asymmetric", there=upper[i, j], back=lower[i, j], **ends)
        known += larger.size - int(np.count_nonzero(np.isnan(larger)))
        cells = np.flatnonzero(larger <= reach)
        pairs.append(np.column_stack(np.divmod(cells, larger.shape[1])) + first)
        distances.append(larger.take(cells))
    if conflict and has_upper and has_lower:
        raise conflict
    links = Links("matrix", labels, np.concatenate(pairs), np.concatenate(distances))
    reading.tally("Pairs with no distance, read as no link", math.comb(len(labels), 2) - known)
    reading.tally(f"Links further than {reach:g} left out", known - len(links.pairs))
    return links


def _is_metric(values: Any) -> bool:
    """Tell whether nearly all of a sample obeys the triangle inequality."""
    sample = np.unique(np.linspace(0, len(values) - 1, SAMPLE).astype(int))
    part = np.nan_to_num(values[np.ix_(sample, sample)], posinf=1e300, neginf=-1)
    part = np.maximum(part, part.T)
    broken = part[:, None, :] > SLACK * (part[:, :, None] + part[None, :, :])
    return bool(part.min() == 0 and broken.sum() < MAX_BROKEN * len(part) * (part > 0).sum())
