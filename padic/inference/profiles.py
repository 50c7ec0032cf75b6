"""Maximum likelihood, with 95% profile intervals."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import brentq, minimize, minimize_scalar

from padic.estimates import DROP, Interval

type Ends = tuple[float, float]

# The search's bounds, which stand for 0 and for infinity.
LOG_R = math.log(1e-8), math.log(1e3)
LOG_K = math.log(1e-8), math.log(1e5)
PRECISION = 1e-4  # Of the search, in logs. An estimate below it is 0.
NUDGE = 1.5e-8  # The step of a difference quotient: the root of a float's precision.


def maximise(likelihood: Callable[[float, float], float]) -> tuple[Interval, Interval]:
    """Profile R and k each over the other, both in logs."""

    def best_k(log_R: float) -> tuple[float, float]:
        return _peak(lambda log_k: likelihood(math.exp(log_R), math.exp(log_k)), LOG_K)

    def best_R(log_k: float) -> tuple[float, float]:
        return _peak(lambda log_R: likelihood(math.exp(log_R), math.exp(log_k)), LOG_R)

    log_k, top = _peak(lambda log_k: best_R(log_k)[1], LOG_K)
    log_k = next((end for end in LOG_K[::-1] if best_R(end)[1] > top - PRECISION), log_k)
    log_R = best_R(log_k)[0]
    edge = (end for end in LOG_R if likelihood(math.exp(end), math.exp(log_k)) > top - PRECISION)
    return (
        _interval(lambda x: top - best_k(x)[1], next(edge, log_R), LOG_R),
        _interval(lambda x: top - best_R(x)[1], log_k, LOG_K),
    )


def maximise_many(
    likelihood: Callable[[Any], Any], start: Any, bounds: list[Ends], wanted: int
) -> tuple[Any, list[Interval]]:
    """Return the best point, whose parameters are logs, and intervals for the first few.

    The `likelihood` takes a point in each row, so that one call gives a height and its slopes.
    """
    nudges = NUDGE * np.eye(len(bounds) + 1, len(bounds), k=-1)

    def loss_and_slopes(point: Any) -> tuple[float, Any]:
        losses = -likelihood(point + nudges)
        return losses[0], (losses[1:] - losses[0]) / NUDGE

    def climb(point: Any, limits: list[Ends]) -> tuple[Any, float]:
        found = minimize(loss_and_slopes, point, jac=True, method="SLSQP", bounds=limits)
        return found.x, -found.fun

    best, top = climb(start, bounds)

    def interval(index: int) -> Interval:
        reached = [best]

        def fall(value: float) -> float:
            nearest = min(reached, key=lambda point: abs(point[index] - value))
            point, height = climb(nearest, [*bounds[:index], (value, value), *bounds[index + 1 :]])
            reached.append(point)
            return top - height

        return _interval(fall, best[index], bounds[index])

    return best, [interval(index) for index in range(wanted)]


def _peak(function: Callable[[float], float], ends: Ends) -> tuple[float, float]:
    found = minimize_scalar(lambda x: -function(x), bounds=ends, options={"xatol": PRECISION})
    return found.x, -found.fun


def _interval(fall: Callable[[float], float], peak: float, ends: Ends) -> Interval:
    """Step outwards from the peak until the likelihood's `fall` reaches the 95% level."""

    @functools.cache
    def margin(x: float) -> float:
        """The fall is near a parabola. Its root is near a line, whose zero takes few steps."""
        return math.sqrt(DROP) - math.sqrt(max(fall(x), 0))

    def limit(end: float) -> float:
        inner, step = peak, math.copysign(0.5, end - peak)
        while inner != end:
            outer = end if abs(step) >= abs(end - inner) else inner + step
            if margin(outer) < 0:
                return float(brentq(margin, inner, outer, xtol=PRECISION / 10))
            inner, step = outer, 2 * step
        return end

    # Along a ridge, the other parameter meets its bound first. So near an end is at that end.
    value, low, high = (math.exp(x) for x in (peak, *map(limit, ends)))
    value, high = (math.inf if x > math.exp(ends[1]) / 10 else x for x in (value, high))
    return Interval(0.0 if value < PRECISION else value, 0.0 if low < PRECISION else low, high)
