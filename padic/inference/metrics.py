"""How close a draw comes to the data: S, T, the binned error, and a standardised distance."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from padic.adjacency import Floats
from padic.checks import check_int, check_option, check_positive
from padic.engine.census import column
from padic.inference.observation import Observation
from padic.inference.summary import LEADING, Summary, fibonacci_bins

METRICS = ("S", "T", "binned", "distance")
KERNELS = ("gaussian", "poisson")
USUAL_RANKS = 3  # Of a full list, as in Hua & Hovestadt (2021).
NEAR = 1 / 16  # A size is near from this similarity up: within 20% for the default Gaussian.


def size_similarity(sizes: NDArray[Any], seen: int, kernel: str, width: float) -> Floats:
    """Return the similarity of each size to an observed one, which is 1 where they are equal."""
    check_option("kernel", kernel, KERNELS)
    check_positive("width", width)
    if seen == 0:
        return np.asarray(sizes == 0, float)
    if kernel == "gaussian":
        return np.asarray(0.5 ** (((sizes - seen) / (width * seen)) ** 2))
    logs = gammaln(seen + 1) + (sizes - seen) * math.log(seen) - gammaln(sizes + 1)
    return np.asarray(np.exp(logs))


@dataclass(frozen=True, eq=False)
class Metric:
    """A score of draws against one observation. S and T are high for a good fit, the others low."""

    name: str
    summary: Summary
    target: Floats  # The observation's row.
    kernel: str
    width: float

    @classmethod
    def of(
        cls,
        seen: Observation,
        name: str | None = None,
        kernel: str = "gaussian",
        width: float = 0.1,
        k: int | None = None,
    ) -> Metric:
        """Return the named metric, by default T for a few sizes and the distance for more."""
        few = seen.evidence == "largest sizes"
        default = "T" if few and len(seen.sizes) <= LEADING else "distance"
        name = check_option("metric", default if name is None else name, METRICS)
        if name == "binned" and few:
            raise ValueError(
                f"the binned error needs all sizes, and these sum to {sum(seen.sizes):,} of "
                f"n = {seen.n:,}; list them all, or use metric 'S' or 'T'"
            )
        if name == "binned":
            summary = Summary(seen.n, 1, fibonacci_bins(seen.n, first=3))
        elif name == "distance":
            summary = Summary.of(seen)
        else:
            given = len(seen.sizes) if few else min(USUAL_RANKS, len(seen.sizes))
            k = given if k is None else check_int("k", k, 1, given if few else math.inf)
            summary = Summary(seen.n, k)
        kernel, width = check_option("kernel", kernel, KERNELS), check_positive("width", width)
        return cls(name, summary, summary.row(seen), kernel, width)

    @property
    def sign(self) -> int:
        """1 if high is good, and -1 if low is."""
        return 1 if self.name in ("S", "T") else -1

    def size_similarity(self, rank: int, sizes: NDArray[Any]) -> Floats:
        """Return the similarity of these sizes to the observed one of a rank, counted from 0."""
        seen = int(self.target[rank])
        if sizes.size <= 2 * self.summary.n:
            return size_similarity(sizes, seen, self.kernel, self.width)
        return size_similarity(np.arange(self.summary.n + 1), seen, self.kernel, self.width).take(
            sizes
        )

    def totals(self, rows: NDArray[Any]) -> Floats:
        """Reduce draws to their count, sum of scores, sum of squares, and how many came near."""
        near: Any = True
        if self.name == "binned":  # Hua & Hovestadt 2021, eq. 4.
            gaps = np.diff(self.summary.bins) * self.summary.binned(rows - self.target)
            scores = (gaps * gaps).sum(axis=-1)
        elif self.name == "distance":
            # The energy score: distance to the data, less half that between two draws. Without
            # the second term, a model would win merely by varying little.
            gaps = self.summary.stabilised(rows) - self.summary.stabilised(self.target)
            one, other = gaps[:, :-1:2], gaps[:, 1::2]
            a, b, between = (np.sqrt((x * x).sum(axis=-1)) for x in (one, other, one - other))
            scores = (a + b - between) / 2
            if self.summary.has_graph:  # A model may be unable to make that many edges.
                near = rows[:, 1::2, column("edges")] == self.summary.edges
        else:
            each = np.array([self.size_similarity(i, rows[..., i]) for i in range(self.summary.k)])
            scores = each.mean(axis=0) if self.name == "S" else each.prod(axis=0)
            near = (each.max(axis=0) if self.name == "S" else each.min(axis=0)) >= NEAR
        terms = np.ones(scores.shape), scores, scores * scores, np.broadcast_to(near, scores.shape)
        return np.array([term.sum(axis=-1) for term in terms])


def mean_and_error(totals: Floats) -> tuple[Floats, Floats]:
    """Turn `Metric.totals` into a mean and its standard error."""
    count, total, squares, _ = totals
    mean = total / count
    variance = (squares / count - mean * mean).clip(0) / np.maximum(count - 1, 1)
    return mean, np.where(count > 1, np.sqrt(variance), np.inf)
