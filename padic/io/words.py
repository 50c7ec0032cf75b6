"""The words by which columns and placeholders are recognised."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from padic.io.placeholders import is_unknown

CASES = (
    "caseid id case patientid patient infectee infecteeid infected caseno casenumber personid "
    "person participantid participant respondentid respondent subjectid subject name"
).split()
INFECTORS = (
    "infector infectorid infectedby infectedbyid sourcecase sourcecaseid indexcaseid parent "
    "parentid recruiter recruiterid recruitedby"
).split()
SOURCES = (
    "source from src sourceid fromid sourcenode fromnode fromnodeid srcnid srcid sender ego bait "
    "regulator tf origin donor"
).split()
TARGETS = (
    "target to dst targetid toid targetnode tonode tonodeid dstnid dstid receiver recipient alter "
    "prey targetgene destination dest"
).split()
MEMBERS = ["orf", "protein", "proteinid", "gene", "geneid", "member", "memberid", "node", *CASES]
GROUPS = [
    word + ending
    for word in "group complex venue household cluster event community team location place".split()
    for ending in ("", "id", "name")
]
WEIGHTS = "weight combinedscore score correlation corr cor r similarity value freq count".split()
STEMS = "node protein gene vertex person id case interactor participant name actor var item".split()

# Programs write these for a missing value, in any column.
BLANKS = frozenset(["", "NA", "<NA>", "N/A", "n/a", "#N/A", "NaN", "NULL", "\\N"])
_ALSO_NAMES = frozenset("na nan unk Na Nan Nat".split())  # Of genes, or of people.
_NO_INFECTOR = frozenset(
    "no nd nk index indexcase primary primarycase seed import imported community travel".split()
)


def tidy(cell: str) -> str:
    """Return a cell without what cannot be seen: outer and odd spaces, and split accents."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell))
    return " ".join(cell.split())


def key(name: str) -> str:
    """Return the letters and digits of a name, in lower case."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def likenesses(labels: list[str], zeros: bool) -> list[str]:
    """Return what spellings share: P1 and p1, 1e+05 and 100000; with `zeros`, 7 and 007."""
    text = unicodedata.normalize("NFKC", "\n".join(["", *labels, ""])).casefold()
    text = text.replace(" ", "").replace(".\n", "\n")
    text = re.sub(r"\n(\d+)\.0+(?=\n)", r"\n\1", text) if ".0" in text else text
    if "e+" in text:
        text = re.sub(r"(?m)^\d(\.\d+)?e\+\d\d$", lambda found: f"{Decimal(found[0]):f}", text)
    if zeros:
        text = re.sub(r"\n0+(?=\d+\n)", "\n", text)
    return text.split("\n")[1:-1]


def is_placeholder(cell: str) -> bool:
    """Tell whether a cell in an infector column names no case."""
    return is_unknown(cell) or key(cell) in _NO_INFECTOR or not key(cell)


def is_void(label: str) -> bool:
    """Tell whether a vertex's own label looks like a placeholder."""
    return label not in _ALSO_NAMES and is_unknown(label)


def find(names: Sequence[str], words: Sequence[str]) -> int | None:
    """Return the position of the name that comes first among `words`."""
    keys = [key(name) for name in names]
    return next((keys.index(word) for word in words if word in keys), None)


def twins(first: str, second: str) -> str | None:
    """Return the stem of two names such as node1 and node2; u and v have an empty one."""
    a, b = sorted((key(first), key(second)))
    if (a, b) in (("u", "v"), ("i", "j"), ("x", "y")):
        return ""
    ends = (a[-1:], b[-1:])
    return a[:-1] if a[:-1] == b[:-1] and ends in (("1", "2"), ("a", "b")) else None


def roles(names: Sequence[str]) -> tuple[str, int, int] | None:
    """Return the kind of table that a header announces, and its source and target or group."""
    keys = [key(name) for name in names]
    ends = [(SOURCES, TARGETS), (CASES, ["contactid", "contact"])]
    ends += [([stem + a], [stem + b]) for stem in STEMS for a, b in ("12", "ab")]
    choices = [("line list", INFECTORS, CASES), *(("edge list", *pair) for pair in ends)]
    if sum(name in GROUPS for name in keys) == 1:
        choices.append(("membership table", MEMBERS, GROUPS))
    position = {name: i for i, name in reversed(list(enumerate(keys)))}
    for kind, first, second in choices:
        found = [
            [position[word] for word in words if word in position] for words in (first, second)
        ]
        if all(found):
            return kind, found[0][0], found[1][0]
    return None
