"""Scores and size distributions from samples in hand (Hua & Hovestadt 2021, Methods)."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.checks import check_int, check_option
from padic.estimates import Estimate
from padic.inference.metrics import Metric, mean_and_error, size_similarity
from padic.inference.observation import Observation, as_observation
from padic.models.base import Model

FAR = 1e-6  # With the default kernel, a size that is 45% off has this similarity.


class Distribution(NamedTuple):
    """The answer of `size_distribution`.

    Attributes
    ----------
    value : numpy.ndarray
        The chance of each size, from 0 up.
    stderr : numpy.ndarray
        Its standard error.
    """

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

    Parameters
    ----------
    samples : numpy.ndarray or ER
        The result of `largest_components`. An `ER` model in its place gives the exact value.
    seen : Observation, graph or list of sizes
        The data. Of a full list, as many sizes count as the samples have columns, or three for an
        exact value; but never more than there are clusters.
    metric : {"T", "S"}
        Each size gets a similarity. S averages those over the ranks, and T multiplies them.
    kernel : {"gaussian", "poisson"}
        The similarity of one size: a Gaussian of its relative error, or a ratio of Poisson
        probabilities.
    width : float
        The relative error at which the Gaussian halves.

    Returns
    -------
    Estimate
        The mean over the samples, and its standard error.

    Examples
    --------
    >>> seen, model = padic.Observation(136, [55, 17]), padic.ER(136, p=1.41 / 136)
    >>> similarity(model, seen, "T")
    0.0158102
    >>> similarity(model.largest_components(100_000, seed=1), seen, "T")
    0.01521 ± 0.00027
    """
    seen, metric = as_observation(seen), check_option("metric", metric, ("S", "T"))
    if isinstance(samples, Model):
        return _exact(samples, Metric.of(seen, metric, kernel, width))
    rows = _checked(samples, seen.n)
    k = len(seen.sizes) if seen.evidence == "largest sizes" else min(rows.shape[1], len(seen.sizes))
    if rows.shape[1] < k:
        raise ValueError(f"{k} sizes were seen, and the samples have {rows.shape[1]}; draw k={k}")
    value, stderr = mean_and_error(Metric.of(seen, metric, kernel, width, k).totals(rows[None]))
    return Estimate(float(value[0]), float(stderr[0]))


def size_distribution(
    samples: NDArray[Any],
    rank: int = 1,
    *,
    given: Observation | Iterable[int] | None = None,
    kernel: str = "gaussian",
    width: float = 0.1,
) -> Distribution:
    """Return the distribution of the size of the largest or a later component.

    Parameters
    ----------
    samples : numpy.ndarray
        The result of `largest_components`.
    rank : int
        Which component: 1 is the largest.
    given : Observation, graph or list of sizes, optional
        Weight each draw by how like the observed its largest size is. Hua & Hovestadt (2021) leave
        those weights unnormalised; here the result sums to 1.
    kernel : {"gaussian", "poisson"}
        As in `similarity`.
    width : float
        As in `similarity`.

    Returns
    -------
    Distribution
        The chance of each size from 0 up, and its standard error.

    Examples
    --------
    >>> size_distribution([[3, 1], [2, 2], [3, 1], [3, 1]], rank=2).value.tolist()
    [0.0, 0.75, 0.25]
    """
    given = None if given is None else as_observation(given)
    rows = _checked(samples, math.inf if given is None else given.n)
    sizes = rows[:, check_int("rank", rank, 1, rows.shape[1]) - 1]
    weights = np.ones(len(rows))
    if given is not None:
        weights = size_similarity(rows[:, 0], given.sizes[0], kernel, width)
        if weights.max() < FAR:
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
        raise ValueError(
            f"the samples hold a size outside 0 to n = {n:,}; a plain list of observed sizes sums "
            "to n, so for the largest few among more vertices, pass Observation(n, sizes)"
        )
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
    weights = np.array([metric.size_similarity(rank, np.arange(n + 1)) for rank in range(k)])
    if metric.name == "T":
        return Estimate(model.expectation(weights), 0.0)
    alone = (np.vstack([np.ones((rank, n + 1)), weights[rank]]) for rank in range(k))
    return Estimate(sum(map(model.expectation, alone)) / k, 0.0)
