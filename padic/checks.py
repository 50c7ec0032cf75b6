"""Checks of the plain arguments that many functions share."""

import math
import numbers
import secrets
from collections.abc import Iterable
from typing import Any

SEED_BITS = 48  # A spreadsheet keeps 15 digits of a number.


def check_int(name: str, value: object, low: float = 0, high: float = math.inf) -> int:
    """Return `value` as an int, or say why it is not a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, int | numbers.Integral):
        raise TypeError(f"{name} must be a whole number, got {value!r}")
    _within(name, int(value), low, high)
    return int(value)


def check_float(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` as a float, or say why it is not a finite number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, got {value!r}")
    _within(name, float(value), low, high)
    if math.isinf(value):
        raise ValueError(f"{name} must be finite, got {value}")
    return float(value)


def check_cut(name: str, value: object) -> float:
    """Return a cut as it was written: as a double, numpy's float32 of 0.015 lies below 0.015."""
    number = check_float(name, value)
    return float(str(value)) if hasattr(value, "dtype") else number


def check_positive(name: str, value: object, high: float = math.inf) -> float:
    """Return `value` as a float, or say why it is not above 0 and at most `high`."""
    number = check_float(name, value, high=high)
    if number <= 0:
        raise ValueError(f"{name} must be above 0, got {number:g}")
    return number


def check_option(name: str, value: object, options: tuple[str, ...]) -> str:
    """Return `value`, or list the options that it is not among."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}")
    return value


def one_or_many(given: Any) -> list[Any]:
    """Return the values of an argument that takes one, or several."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    return list(given) if is_many and getattr(given, "ndim", None) != 0 else [given]


def check_seed(seed: int | None) -> int:
    """Return the seed, or a fresh one for None, so that a result can record it."""
    return secrets.randbits(SEED_BITS) if seed is None else check_int("seed", seed)


def settle(instance: object, **fields: object) -> None:
    """Set a frozen dataclass's fields to their checked values. Only its constructor may."""
    for name, value in fields.items():
        object.__setattr__(instance, name, value)


def _within(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:  # NaN fails here too.
        ends = {"at least": low, "at most": high}
        limits = [f"{words} {end:,}" for words, end in ends.items() if math.isfinite(end)]
        raise ValueError(f"{name} must be {' and '.join(limits) or 'a number'}, got {value:,}")
