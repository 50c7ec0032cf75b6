"""Scores and size distributions from samples in hand (Hua & Hovestadt 2021, Methods)."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.checks import check_int, check_option
from padic.inference.metrics import Metric, likeness, mean_and_error
from padic.inference.monte_carlo import Estimate
from padic.inference.observation import Observation, observed
from padic.models.base import Floats, Model


class Distribution(NamedTuple):
    """The chance of each size from 0 up, and its standard error."""

    value: Floats
    stderr: Floats


def similarity(
    samples: NDArray[Any] | Model,
    seen: Observation | Iterable[int],
    metric: str = "T",
    *,
    kernel: str = "gaussian",
    width: float = 0.1,
) -> Estimate:
    """Return how like the observed sizes the samples are, from 0 to 1.

    Each size gets a similarity: under the "gaussian" kernel it halves at a relative miss of
    `width`, and under "poisson" it is a ratio of Poisson probabilities. S averages those over the
    ranks, and T multiplies them. If all sizes were seen, the samples' columns decide how many
    count. An `ER` model in place of samples gives the exact value.

    >>> import padic
    >>> seen = padic.Observation(136, [55, 17])
    >>> similarity([[55, 17], [0, 0]], seen, "S")
    0.50 ± 0.50
    >>> similarity(padic.ER(136, p=1.41 / 136), seen, "T")
    0.0158102
    """
    seen, metric = observed(seen), check_option("metric", metric, ("S", "T"))
    if isinstance(samples, Model):
        return _exact(samples, Metric.of(seen, metric, kernel, width))
    rows = _checked(samples, seen.n)
    k = len(seen.sizes) if seen.evidence == "largest sizes" else rows.shape[1]
    if rows.shape[1] < k:
        raise ValueError(f"{k} sizes were seen, and the samples have {rows.shape[1]}; draw k={k}")
    value, stderr = mean_and_error(Metric.of(seen, metric, kernel, width, k).totals(rows[None]))
    return Estimate(float(value[0]), float(stderr[0]))


def size_distribution(
    samples: NDArray[Any],
    rank: int = 1,
    *,
    given: Observation | None = None,
    kernel: str = "gaussian",
    width: float = 0.1,
) -> Distribution:
    """Return the distribution of the size of the largest (rank 1) or a later component.

    With `given`, each draw is weighted by how like the observed its largest size is. Hua &
    Hovestadt (2021) leave those weights unnormalised; here the result sums to 1.

    >>> size_distribution([[3, 1], [2, 2], [3, 1], [3, 1]], rank=2).value.tolist()
    [0.0, 0.75, 0.25]
    """
    rows = _checked(samples, math.inf if given is None else given.n)
    sizes = rows[:, check_int("rank", rank, 1, rows.shape[1]) - 1]
    weights = np.ones(len(rows))
    if given is not None:
        weights = likeness(rows[:, 0], given.sizes[0], kernel, width)
        if weights.max() < 1e-6:
            raise ValueError(
                f"no draw has a largest component near {given.sizes[0]}; change the density"
            )
    weights /= weights.sum()
    value, own = np.bincount(sizes, weights), np.bincount(sizes, weights**2)
    variance = own * (1 - value) ** 2 + (own.sum() - own) * value**2
    return Distribution(np.asarray(value, float), np.sqrt(variance.clip(0)))


def _checked(samples: Any, n: float) -> NDArray[Any]:
    rows = np.asarray(samples)
    if rows.ndim != 2 or not rows.size or rows.dtype.kind not in "iu":
        raise ValueError(
            "samples must be whole numbers of shape (realizations, k), as largest_components() "
            f"gives; got {rows.dtype} of shape {rows.shape}"
        )
    if rows.min() < 0 or rows.max() > n:
        raise ValueError(f"the samples hold a size outside 0 to n = {n:,}")
    if (rows[:, 1:] > rows[:, :-1]).any():
        raise ValueError("each row of the samples must list its sizes from the largest down")
    return rows if rows.dtype == np.int32 else rows.astype(np.int64)


def _exact(model: Any, metric: Metric) -> Estimate:
    n, k = metric.summary.n, metric.summary.k
    if not hasattr(model, "expectation") or model.n != n:
        raise ValueError(
            f"only ER on the observed {n:,} vertices has an exact score; for {model}, pass its "
            "largest_components()"
        )
    weights = np.array([metric.likeness(rank, np.arange(n + 1)) for rank in range(k)])
    if metric.name == "T":
        return Estimate(model.expectation(weights), 0.0)
    alone = (np.vstack([np.ones((rank, n + 1)), weights[rank]]) for rank in range(k))
    return Estimate(sum(map(model.expectation, alone)) / k, 0.0)
