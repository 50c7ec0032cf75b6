"""What all the Monte Carlo tests share: when a p-value needs more draws, and when none."""

from typing import Any

from padic.estimates import LEVEL

CLOSE_CALL_DRAWS = 5  # A close call gets so many times the draws.
PLAIN = 4 * LEVEL  # Further draws would hardly bring a p-value above this down to the level.
TIE = 1e-9  # Scores that differ by less are equal, and a tie counts against the data.


def is_close(p_value: Any) -> Any:
    """Tell whether a p-value, or each of an array, is within a factor of two of the level."""
    return (p_value >= LEVEL / 2) & (p_value <= 2 * LEVEL)
