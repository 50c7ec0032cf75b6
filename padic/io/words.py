"""What one heading or one cell says. The words themselves stand in `words.toml`."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

HEAD = 10_000  # So many characters, or rows, tell what a file holds.
MANY_PATTERNS = 5  # Ids of one length with more patterns of letters and digits are hashes.
WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
HEADINGS: dict[str, list[str]] = {role: text.split() for role, text in WORDS["headings"].items()}
HEADINGS["member"] += HEADINGS["case"]
_CELLS = {kind: re.compile(pattern, re.VERBOSE) for kind, pattern in WORDS["cells"].items()}
_PAIRS = [(stem + a, stem + b) for stem in HEADINGS["paired"] for a, b in ("12", "ab")]
_TABLES = [
    ("line list", HEADINGS["infector"], HEADINGS["case"]),
    ("edge list", HEADINGS["source"], HEADINGS["target"]),
    ("edge list", HEADINGS["case"], HEADINGS["contact"]),
    *(
        ("edge list", [a], [b])
        for a, b in [*_PAIRS, ("u", "v"), ("i", "j"), ("query", "reference")]
    ),
    ("membership table", HEADINGS["member"], HEADINGS["group"]),
    ("Cytoscape table", ["interaction"], ["sharedname", "name"]),
]

type Roles = tuple[str, Any, Any]  # The kind of table, then its source and target or group.


def key(name: Any) -> str:
    """Return the letters and digits of a heading, in lower case."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(name)).casefold())


def column_name(column: Any) -> str:
    """Return what to call a column, which may have only a position."""
    return column if isinstance(column, str) else f"column {column + 1}"


def headed(names: Iterable[Any], words: list[str]) -> list[Any]:
    """Return the names that are among these words, in the order of the words."""
    return sorted((x for x in names if key(x) in words), key=lambda x: words.index(key(x)))


def standard_roles(names: Iterable[Any]) -> Roles | None:
    """Return the roles that a header states, if it states any."""
    by_key = {key(name): name for name in names}
    for third in [word for word in by_key if word[-1:] in ("3", "c")]:  # Three are no pair.
        by_key.pop(third[:-1] + {"3": "1", "c": "a"}[third[-1]], None)
    for kind, *roles in _TABLES:
        first, second = ([by_key[word] for word in words if word in by_key] for words in roles)
        if first and second:
            return kind, first[0], second[0]
    return None


def reads_as(cell: str, *kinds: str) -> bool:
    """Tell whether a cell is of any of these kinds, which `words.toml` defines."""
    return any(_CELLS[kind].fullmatch(cell) for kind in kinds)


def tidy(cell: str) -> str:
    """Return a cell without what cannot be seen: outer and odd spaces, and split accents."""
    return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())


def spelling(label: str, zeros: bool = True) -> str:
    """Return what spellings share: P1 and p1, 1e+05 and 100000; with `zeros`, C7 and C-007."""
    text = unicodedata.normalize("NFKC", label).casefold().replace(" ", "").removesuffix(".")
    if "e+" in text and re.fullmatch(r"\d(\.\d+)?e\+\d\d", text):
        text = f"{float(text):.0f}"
    return re.sub(r"(?<!\d)0+(?=\d)|\B[-_]|\b[-_](?=\d)|\.0$", "", text) if zeros else text


def like(ids: Collection[str]) -> Callable[[str], bool]:
    """Return a test of whether a label is made as these ids are: as Q7 is like P12, or a hash."""

    def pattern(label: str) -> str:
        return re.sub("[A-Z]", "A", re.sub(r"\d+", "9", label))

    patterns, alphabet = {x for x in map(pattern, ids) if "9" in x}, set("".join(ids))
    hashes = set(map(len, ids)) if len(patterns) > MANY_PATTERNS else set()
    return lambda x: pattern(x) in patterns or (hashes == {len(x)} and set(x) <= alphabet)


def unlike(names: Collection[str]) -> list[str]:
    """Return the words among names of which most are numbered in one way, as 1, 2 or C1, C2."""
    patterns = Counter(re.sub(r"\d+", "9", name) for name in names if re.search(r"\d", name))
    is_numbered = max(patterns.values(), default=0) > max(1, len(names) / 2)
    return [name for name in names if is_numbered and not re.search(r"\d", name)]


def remarks(cells: Iterable[str], labels: Collection[str]) -> list[str]:
    """Return the cells that read as a note or a total, and not as more of these labels."""
    marks, is_like = set(" :;,|*#%{").difference("".join(labels)), like(labels)
    numbered = len(labels) > 1 and all(map(is_like, labels))
    odd = [cell for cell in cells if labels and cell and cell not in labels and not is_like(cell)]
    return [x for x in odd if marks & set(x) or reads_as(x, "total") or (numbered and x.isalpha())]
