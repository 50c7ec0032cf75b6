"""The Erdős-Rényi graph, and the exact law of its largest components."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from padic.adjacency import Floats
from padic.checks import check_float, check_int, settle
from padic.engine.compiling import kernel
from padic.hierarchy import MAX_VERTICES, Balls
from padic.models.blocks import BlockModel

MAX_EXACT = 5000
NEGLIGIBLE = 45  # A term that is so many nats below a sum is lost to rounding anyway.


@dataclass(frozen=True, repr=False)
class ER(BlockModel):
    """Each pair of n vertices is joined with probability p: the PARG with one level.

    Parameters
    ----------
    n : int
        The number of vertices.
    p : float
        The chance of each edge.
    """

    n: int
    p: float

    def __post_init__(self) -> None:
        settle(self, n=check_int("n", self.n, 1, MAX_VERTICES), p=check_float("p", self.p, 0, 1))

    @property
    def _balls(self) -> tuple[Balls, ...]:
        return (Balls(0, -1, self.n, np.zeros(1, np.uint32)),)

    @property
    def _closeness(self) -> dict[int, float]:
        return {0: 1.0}

    def probability(self, sizes: Sequence[int]) -> float:
        """Return the exact chance that the largest components have these sizes.

        Parameters
        ----------
        sizes : sequence of int
            The largest sizes, in any order. A 0 means that there is no further component.

        Returns
        -------
        float
            The probability.

        Raises
        ------
        ValueError
            If n is above 5,000.

        Examples
        --------
        >>> f"{ER(136, p=1.379 / 136).probability([44, 17, 11]):.5e}"
        '3.10855e-05'
        """
        wanted = sorted((check_int("a size", size) for size in sizes), reverse=True)
        if not wanted or sum(wanted) > self.n:
            raise ValueError(f"need one or more sizes that sum to at most n = {self.n:,}")
        return self.expectation(np.array(wanted)[:, None] == np.arange(self._exact_n() + 1))

    def expectation(self, weights: Floats) -> float:
        """Return the exact mean of the product of `weights[i, size of component i]` over i.

        Parameters
        ----------
        weights : numpy.ndarray
            A row for each rank, from the largest component down, with a weight of at least 0 for
            each size from 0 to n.

        Returns
        -------
        float
            The expectation.

        Examples
        --------
        >>> round(ER(2, p=0.25).expectation(np.array([[0, 1, 2]])), 12)  # The mean largest size.
        1.25
        """
        return float(self._cumulative(weights)[-1])

    def largest_distribution(self) -> Floats:
        """Return the exact chance that the largest component has 0, 1, ..., n vertices.

        Returns
        -------
        numpy.ndarray
            The n + 1 chances, good to about 1e-12; `probability` keeps its digits in the tails.

        Examples
        --------
        >>> ER(3, p=0.5).largest_distribution().round(3).tolist()
        [0.0, 0.125, 0.375, 0.5]
        """
        return np.diff(self._cumulative(np.ones((0, self._exact_n() + 1))), prepend=0).clip(0)

    def _exact_n(self) -> int:
        if self.n > MAX_EXACT:
            raise ValueError(
                f"the exact law takes time n^2 log n, and stops at n = {MAX_EXACT:,}; for "
                f"n = {self.n:,}, simulate with largest_components()"
            )
        return self.n

    def _cumulative(self, weights: Floats) -> Floats:
        """The expectation, counting only the graphs with no component above 0, 1, ..., n."""
        n, weights = self._exact_n(), np.ascontiguousarray(weights, float)
        if weights.ndim != 2 or weights.shape[1] != n + 1 or not (weights >= 0).all():
            raise ValueError(f"need a row of {n + 1} weights from 0 up for each component")
        with np.errstate(divide="ignore"):
            logs = np.log(np.vstack([weights, np.ones(n + 1)]))
        log_q = math.log1p(-self.p) if self.p < 1 else -1e200  # Times 0, this is still 0.
        factorials = np.array([math.lgamma(m + 1) for m in range(n + 1)])
        table = np.full(logs.shape, -np.inf)
        table[:, 0] = logs[::-1, 0].cumsum()[::-1]
        connected, found = np.zeros(n + 1), np.zeros(n + 1)
        # A size that the last weighted component cannot reach is of no use to the smaller ones.
        reach = np.flatnonzero(logs[max(0, len(weights) - 1)] > -np.inf).max(initial=0)
        for size in range(1, n + 1):
            rows = len(logs) - 1 if size > reach else len(logs)
            _add_size(size, rows, log_q, factorials, logs, connected, table)
            found[size] = table[0, n]
        found[0] = -np.inf
        return np.exp(found)


@kernel
def _add_size(
    size: int,
    rows: int,
    log_q: float,
    factorials: Floats,
    logs: Floats,
    connected: Floats,
    table: Floats,
) -> None:
    """Allow components of one more size. All is in logs, and all terms are positive.

    `connected[s]` is the chance that G(s, p) is connected; it sums over the size of the part that
    still holds vertex 1 once vertex 2 is taken out. `table[i, m]` is the expectation for the
    weights from row i on, over those graphs on m vertices whose sizes are allowed so far.
    """
    total = 0.0 if size == 1 else -np.inf
    for k in range(1, size):
        ways = factorials[size - 2] - factorials[k - 1] - factorials[size - 1 - k]
        links = np.log(-math.expm1(k * log_q)) + k * (size - k - 1) * log_q
        total = np.logaddexp(total, ways + links + connected[k] + connected[size - k])
    connected[size] = total
    last = len(table) - 1
    for row in range(rows):
        if logs[row, size] == -np.inf:
            continue
        for m in range(table.shape[1] - 1, size - 1, -1):
            total, weight = table[row, m], factorials[m]
            for count in range(1, m // size + 1):
                rest = m - count * size
                weight += logs[min(row + count - 1, last), size] + connected[size]
                weight += size * rest * log_q - factorials[size]
                if weight == -np.inf:
                    break
                term = weight - factorials[count] - factorials[rest]
                term += table[min(row + count, last), rest]
                if term > total - NEGLIGIBLE:
                    total = np.logaddexp(total, term)
            table[row, m] = total
