"""What a file's links mean, which decides what they are tested against."""

import math

import numpy as np

from padic.adjacency import component_sizes
from padic.inference.observation import is_nearly_a_forest
from padic.io.reading import Links, Reading, question
from padic.network import names_cases_once

FEWEST_INFECTIONS = 20  # A shorter list of contacts often names each target once by accident.
MOST_PAIRS = 0.9  # A table of similarities may lack the rest, as missing or rounded to 0.


def edge_kind_of(links: Links, reading: Reading) -> str:
    """Return what the user or the file states, or what the numbers show, and otherwise ask."""
    stated = str(links.graph_data.get("edge_kind", "contacts"))
    if reading.edge_kind or stated != "contacts":
        return reading.edge_kind or stated
    if reading.of_distance:
        return "distances"
    if reading.absolute or reading.of_similarity or _scores_every_pair(links, reading):
        return "correlations"
    if links.kind == "edge list" and (column := _column_of_cases(links)):
        raise question("meaning", reading.table, column=column)
    return "contacts"


def _scores_every_pair(links: Links, reading: Reading) -> bool:
    """Contacts and interactions are sparse, and are not counted in fractions from -1 to 1."""
    if reading.threshold is None or links.weights is None or (abs(links.weights) > 1).any():
        return False
    scored = links.pairs[(links.weights != 0) & (abs(links.weights) < 1)]
    enough = MOST_PAIRS * math.comb(len(links.labels), 2)
    return len(scored) >= enough and len(_distinct(scored, len(links.labels))) >= enough


def _column_of_cases(links: Links) -> str | None:
    """Which of the two columns names nearly everyone once, if the answer could matter.

    A forest counts as transmission anyway. With more stray links, it would count as contacts.
    """
    n, pairs = len(links.labels), links.pairs[(links.pairs >= 0).all(axis=1)]
    for column, ends in (("second", pairs[:, 1]), ("first", pairs[:, 0])):
        cases = int(np.count_nonzero(np.bincount(ends)))
        if len(pairs) >= FEWEST_INFECTIONS and cases < n and names_cases_once(len(pairs), cases):
            edges = len(_distinct(pairs, n))
            spare_edges = edges - n + len(component_sizes(pairs, n))
            return None if is_nearly_a_forest(edges, spare_edges) else column
    return None


def _distinct(pairs: np.ndarray, n: int) -> np.ndarray:
    low, high = np.minimum(*pairs.T), np.maximum(*pairs.T)
    return np.unique((high * n + low)[(low >= 0) & (low < high)])
