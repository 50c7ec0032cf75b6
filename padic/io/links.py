"""What every reader is given and what it hands back, and the limits that they share."""

import codecs
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_BYTES = 10**9
MAX_WORKBOOK_BYTES = 2 * 10**8
MAX_VERTICES = 10**7
MAX_GROUP_PAIRS = 2 * 10**7

Array = NDArray[Any]
Column = str | int | None


@dataclass
class Request:
    """The options of one call of `read_network`, and the remarks gathered on the way."""

    source: Column = None
    target: Column = None
    group: Column = None
    weight: Column = None
    threshold: float | None = None
    absolute: bool = False
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    missing: frozenset[str] = frozenset()
    keep: frozenset[str] = frozenset()
    similar: str | None = None
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # Notes that are also raised as warnings.

    def __post_init__(self) -> None:
        for option in ("source", "target", "group", "weight"):
            column = getattr(self, option)
            if isinstance(column, bool) or not isinstance(column, Column):
                raise TypeError(f"{option} must be a column's name or position, got {column!r}")
        if self.target is not None and self.group is not None:
            raise ValueError("give target= for edges or group= for memberships, not both")
        if self.absolute and self.threshold is None:
            raise ValueError("absolute=True needs a threshold")
        if not isinstance(self.header, bool | None):
            raise TypeError(f"header must be True or False, got {self.header!r}")
        if self.separator is not None and not re.fullmatch(r'[^"\r\n]', self.separator):
            raise ValueError(
                f"separator must be one character, such as ';'; got {self.separator!r}"
            )
        if self.encoding:
            try:
                self.encoding = codecs.lookup(self.encoding).name.removesuffix("-sig")
            except LookupError:
                raise ValueError(f"encoding {self.encoding!r} is not known; try 'cp1252'") from None

    def options(self) -> dict[str, Any]:
        """Return the options that differ from their defaults, ready for JSON."""
        defaults = vars(Request())
        given = {name: value for name, value in vars(self).items() if value != defaults[name]}
        return {k: sorted(x) if isinstance(x, frozenset) else x for k, x in given.items()}

    def tally(self, what: str, count: object) -> None:
        """Note a count, unless it is zero."""
        if count:
            self.notes.append(f"{what}: {count:,}.")


@dataclass
class Links:
    """Pairs as the file gives them, by position in `labels`: loops and repeats included."""

    kind: str
    labels: list[str]
    pairs: Array
    weights: Array | None = None
    attributes: dict[str, dict[str, Any]] = field(default_factory=dict)
    declared: int = 0
    edge_kind: str = "contacts"
    infections: Array | None = None  # The pairs that are known to run from infector to case.


def within_limit(what: str, count: int, limit: int) -> int:
    """Return `count`, or refuse it."""
    if count > limit:
        raise ValueError(f"{what}: {count:,}, above the limit of {limit:,}. Read a part of it.")
    return count


def numbered(count: int) -> list[str]:
    """Return labels for a format that only counts its vertices."""
    within_limit("Vertices that the file declares", count, MAX_VERTICES)
    return [str(number) for number in range(1, count + 1)]


def as_pairs(pairs: list[tuple[int, int]]) -> Array:
    """Return two columns of positions, even when there is no pair."""
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


def quoted(words: Any, most: int = 5) -> str:
    """List the first few words for a message."""
    words = list(words)
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(repr(str(word)[:60]) for word in words[:most]) + rest
