"""What every reader is given and what it hands back: links, or a question.

The questions stand in `questions.toml`, with the choices that settle them.
"""

import re
import reprlib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from padic.checks import check_cut, check_option
from padic.io.words import tidy
from padic.network import EDGE_KINDS

MAX_VERTICES = 10**7
SHOWN_ROWS, SHOWN_WORDS, ROW_LENGTH, WORD_LENGTH = 3, 12, 150, 60  # What a message quotes at most.
QUESTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text("utf-8"))
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}

type Column = str | int | None
LISTS = ("edge list", "line list", "membership table")
_ALLOWED = {
    "kind": (*LISTS, "matrix"),
    "edge_kind": tuple(EDGE_KINDS),
    "repeats": ("sum", "max"),
    "similar": ("merge", "keep"),
    "decimal": (".", ","),
}
_NO_WORDS = frozenset[str]()
_OR_FALSE = ("weight", "within")
_FLAGS = ("absolute", "distances", "header", "dayfirst")


@dataclass(eq=False)
class UnclearFile(ValueError):
    """A file cannot be read as it stands, or can be read in more than one way.

    Attributes
    ----------
    cause : str
        What is wrong or unclear, in plain words.
    lines : dict
        The text of the first lines at fault, by their numbers.
    choices : dict
        For each way to settle it, in words, the options to add to the call of `read_network`.
        A value of `...` is for the user to supply. With no choices, the file must be mended.
    """

    cause: str
    lines: dict[int, str] = field(default_factory=dict)
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)

    def __str__(self) -> str:
        parts = [self.cause, *(f"  Line {n}: {text}" for n, text in self.lines.items())]
        for words, options in self.choices.items():
            values = {k: "..." if x is ... else reprlib.repr(x) for k, x in options.items()}
            parts.append(f"- {words}: " + ", ".join(f"{k}={x}" for k, x in values.items()))
        return "\n".join(parts)


@dataclass(eq=False)
class Reading:
    """The options of one call of `read_network`, and what it learns on the way.

    Users send the `report` on, so it quotes no row, and no cell of a column that was not used.
    """

    kind: str | None = None
    edge_kind: str | None = None
    source: Column = None
    target: Column = None
    group: Column = None
    within: Column = None
    onset: str | None = None
    weight: Column = None
    repeats: str | None = None
    threshold: float | None = None
    absolute: bool = False
    max_distance: float | None = None
    distances: bool | None = None
    missing: Any = _NO_WORDS
    keep: Any = _NO_WORDS
    similar: str | None = None
    dayfirst: bool | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    nodes_sheet: str | None = None

    def __post_init__(self) -> None:
        self.missing, self.keep = _words(self.missing), _words(self.keep)
        for name, value in self.options().items():
            if name in ("threshold", "max_distance"):
                setattr(self, name, check_cut(name, value))
            elif name in _ALLOWED:
                check_option(name, value, _ALLOWED[name])
            elif name not in ("missing", "keep") and not (name in _OR_FALSE and value is False):
                if isinstance(value, bool) != (name in _FLAGS) or not isinstance(value, str | int):
                    raise TypeError(f"{name} cannot be {value!r}; see help(padic.read_network)")
        for one, other in (("target", "group"), ("threshold", "max_distance")):
            if {one, other} <= self.options().keys():
                raise ValueError(f"give {one}= or {other}=, not both")
        if self.weight is False and self.has_cut and self.repeats != "sum":
            raise ValueError("a cut needs numbers, and weight=False leaves them out")
        if self.repeats and self.of_distance:
            raise ValueError("of repeated distances the smallest stays; leave out repeats=")
        if self.absolute and self.threshold is None:
            raise ValueError("absolute=True needs a threshold")
        if self.separator is not None and not re.fullmatch(r'[^"\r\n]', self.separator):
            raise ValueError(
                f"separator must be one character, such as ';'; got {self.separator!r}"
            )
        self.report: list[str] = []
        self.table = pd.DataFrame()
        self.is_workbook = False
        self.comments = ""  # The lines above the table.
        self.total = 0  # The vertices that there must be, isolated ones included.
        self.of_similarity = False  # Whether a heading or a diagonal shows the numbers to be that.
        self.shows_distances = False  # Whether the file shows them to be distances.
        self.is_score = False  # Whether their heading shows that they never add up,
        self.is_amount = False  # or that they are durations or counts, which do.
        self.numbers: list[Any] = []  # Those of the `unused` that hold numbers, and no times.
        self.lists_all = False  # Whether the distances beyond the cut are wanted too.
        self.unused: list[Any] = []  # The columns beside a list's ends.

    def options(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        values = ((x.name, getattr(self, x.name), x.default) for x in fields(self))
        return {name: x for name, x, default in values if x is not default and x is not None}

    @property
    def has_cut(self) -> bool:
        """Whether only some numbers make a link."""
        return self.threshold is not None or self.max_distance is not None

    @property
    def needs_weights(self) -> bool:
        """Whether an option refers to a number on each link."""
        return self.has_cut or (self.weight is not None and self.weight is not False)

    @property
    def of_distance(self) -> bool:
        """Whether a small number means close."""
        return self.max_distance is not None or (bool(self.distances) and self.threshold is None)

    def closeness(self, numbers: Any) -> Any:
        """Return the links' numbers such that more is closer."""
        if not self.of_distance:
            return abs(numbers) if self.absolute else numbers
        if (numbers < 0).any():
            raise question("negative", labels=[f"{np.nanmin(numbers):g}"])
        return -numbers

    def note_separator(self, mark: str) -> None:
        """Report what stands between the fields of a text file."""
        if not self.is_workbook:
            self.report.append(f"Fields separated by {SEPARATORS.get(mark, repr(mark))}.")

    def tally(self, what: str, count: object) -> None:
        """Report a count, unless it is zero."""
        if count:
            self.report.append(f"{what}: {count:,}.")


class Links(NamedTuple):
    """What a file lists, before any cut: `pairs` of positions in `labels`, with loops and repeats.

    A position of -1 is a missing value. `weights` and `edge_data` have an entry for each pair.
    """

    kind: str
    labels: list[str]
    pairs: Any
    weights: Any = None
    vertex_data: dict[str, dict[str, Any]] = {}
    edge_data: list[dict[str, Any]] = []
    graph_data: dict[str, Any] = {}


def _words(given: Any) -> frozenset[str]:
    words = [given] if isinstance(given, str) else given
    return frozenset(tidy(str(word)) for word in words) or _NO_WORDS


def question(name: str, rows: pd.DataFrame | None = None, /, **facts: Any) -> UnclearFile:
    """Return one of the `QUESTIONS`, with its facts filled in and the first of its rows."""
    words = {k: quoted(x) if isinstance(x, list) else x for k, x in facts.items()}
    values = {"...": ...} | {f"${k}": x for k, x in facts.items()}
    error = UnclearFile(QUESTIONS[name]["cause"].format(**words))
    for choice, options in QUESTIONS[name].get("choices", {}).items():
        error.choices[choice.format(**words)] = {k: values.get(x, x) for k, x in options.items()}
    if real := QUESTIONS[name].get("real"):  # Of all the labels, and of the first.
        for some in (facts["labels"], facts["labels"][:1]):
            who = quoted(some) if len(some) == 1 else "Each"
            error.choices[f"{who} is {real}"] = {"keep": some}
            error.choices[f"{who} is not {real}"] = {"missing": some}
    if rows is not None:
        shown = rows[:SHOWN_ROWS].itertuples()
        error.lines = {n: " | ".join(map(str, row))[:ROW_LENGTH] for n, *row in shown}
    return error


def check_limit(what: str, count: int, limit: int = MAX_VERTICES) -> int:
    """Return `count`, or refuse it."""
    if count > limit:
        raise question("limit", what=what, count=count, limit=limit)
    return count


def numbered(count: int) -> list[str]:
    """Return labels for a format that only counts its vertices."""
    return [str(i + 1) for i in range(check_limit("Vertices that the file declares", count))]


def quoted(words: Iterable[Any]) -> str:
    """List the first few words for a message."""
    shown = [repr(word[:WORD_LENGTH] if isinstance(word, str) else word) for word in words]
    if len(shown) > SHOWN_WORDS:
        return f"{', '.join(shown[:SHOWN_WORDS])} and {len(shown) - SHOWN_WORDS:,} more"
    return ", ".join(shown) or "none"
