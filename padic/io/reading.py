"""What every reader is given and what it hands back: links, or a question.

The questions stand in `questions.toml`, with the choices that settle them.
"""

import reprlib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import pandas as pd

MAX_VERTICES = 10**7
QUESTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text("utf-8"))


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


class Reading(SimpleNamespace):
    """The options of one call of `read_network`, and the `report` that grows on the way.

    Users send the report on, so it quotes no row, and no cell of a column that was not used.
    """

    @property
    def has_cut(self) -> bool:
        """Whether only some numbers make a link."""
        return self.threshold is not None or self.max_distance is not None

    @property
    def needs_weights(self) -> bool:
        """Whether an option refers to a number on each link."""
        return self.has_cut or self.weight is not None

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
        error.lines = {n: " | ".join(map(str, row))[:150] for n, *row in rows[:3].itertuples()}
    return error


def check_limit(what: str, count: int, limit: int = MAX_VERTICES) -> int:
    """Return `count`, or refuse it."""
    if count > limit:
        raise question("limit", what=what, count=count, limit=limit)
    return count


def numbered(count: int) -> list[str]:
    """Return labels for a format that only counts its vertices."""
    return [str(i + 1) for i in range(check_limit("Vertices that the file declares", count))]


def quoted(words: Iterable[Any], most: int = 12) -> str:
    """List the first few words for a message."""
    shown = [repr(word[:60] if isinstance(word, str) else word) for word in words]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest or "none"
