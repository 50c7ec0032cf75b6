"""Maximum likelihood, with 95% profile intervals."""

import math
from collections.abc import Callable
from typing import Any

from scipy.optimize import brentq, minimize, minimize_scalar

from padic.estimates import DROP, Interval

type Ends = tuple[float, float]

# The search's bounds, which stand for 0 and for infinity.
LOG_R = math.log(1e-8), math.log(1e3)
LOG_K = math.log(1e-8), math.log(1e5)
PRECISION = 1e-4  # Of the search, in logs. An estimate below it is 0.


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
        _interval(lambda x: best_k(x)[1] - top + DROP, next(edge, log_R), LOG_R),
        _interval(lambda x: best_R(x)[1] - top + DROP, log_k, LOG_K),
    )


def maximise_many(
    likelihood: Callable[[Any], float], start: Any, bounds: list[Ends], wanted: int
) -> tuple[Any, list[Interval]]:
    """Return the best point, whose parameters are logs, and intervals for the first few."""

    def climb(point: Any, limits: list[Ends]) -> tuple[Any, float]:
        found = minimize(lambda x: -likelihood(x), point, method="SLSQP", bounds=limits)
        return found.x, -found.fun

    best, top = climb(start, bounds)

    def interval(index: int) -> Interval:
        reached = [best]

        def margin(value: float) -> float:
            nearest = min(reached, key=lambda point: abs(point[index] - value))
            point, height = climb(nearest, [*bounds[:index], (value, value), *bounds[index + 1 :]])
            reached.append(point)
            return height - top + DROP

        return _interval(margin, best[index], bounds[index])

    return best, [interval(index) for index in range(wanted)]


def _peak(function: Callable[[float], float], ends: Ends) -> tuple[float, float]:
    found = minimize_scalar(lambda x: -function(x), bounds=ends, options={"xatol": PRECISION})
    return found.x, -found.fun


def _interval(margin: Callable[[float], float], peak: float, ends: Ends) -> Interval:
    """Step outwards from the peak until the `margin` over the 95% level is used up."""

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
