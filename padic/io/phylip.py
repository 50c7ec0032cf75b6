"""PHYLIP's distances: the number of samples, then each one's name and its row of the matrix.

The rows form a square or either triangle, and may run on over several lines. A name ends at a tab
or a space; in the strict form it has ten characters, and may hold spaces.
"""

import re
from collections.abc import Callable

from padic.io.reading import question
from padic.io.words import reads_as

STRICT_NAME = 10
_COUNT = re.compile(r"\s*(\d{1,6})[ \t,;]*\n")
type Row = tuple[str, str]  # A name, and its numbers.


def as_table(text: str) -> str | None:
    """Return such a file as a table with a header and tabs, or None if it is none."""
    if not (count := _COUNT.match(text)) or (size := int(count[1])) < 2:
        return None
    lines = [line for line in text[count.end() :].split("\n") if line.strip(" \t,;")]
    if len(lines) > size:
        lines = _unwrapped(lines)
    # The lengths of the first row, and their step: a square, two lower triangles, two upper ones.
    shapes = (size, 0), (0, 1), (1, 1), (size - 1, -1), (size, -1)
    splitters: list[Callable[[str], Row]] = [_at_the_gap, _after_ten]
    for splitter in splitters if len(lines) <= size else ():
        rows = {name: _tabbed(rest) for name, rest in map(splitter, lines)}
        lengths = [cells.count("\t") for cells in rows.values()]
        fits = (lengths[:-1] == [a + b * i for i in range(len(lines) - 1)] for a, b in shapes)
        if len(rows) == len(lines) > min(2, size - 1) and any(fits):
            if lengths not in ([a + b * i for i in range(size)] for a, b in shapes):
                raise question("malformed", format="PHYLIP", error=f"it declares {size:,} rows")
            names = ['"' + name.replace('"', '""') + '"' for name in rows]
            body = (name + cells for name, cells in zip(names, rows.values(), strict=True))
            return "\n".join(["\t".join(["distances", *names]), *body, ""])
    return None


def _unwrapped(lines: list[str]) -> list[str]:
    """A line runs on if it starts with a number that cannot be a name."""
    rows: list[list[str]] = []
    is_numbered = lines[0].split()[0].isdigit()
    for line in lines:
        first = line.split(None, 1)[0]
        is_name = is_numbered and first.isdigit() and not line[0].isspace()
        if rows and reads_as(first, "number") and not is_name:
            rows[-1].append(line)
        else:
            rows.append([line])
    return list(map(" ".join, rows))


def _at_the_gap(line: str) -> Row:
    name, _, rest = line.strip().partition("\t" if "\t" in line else " ")
    return name.strip(), rest


def _after_ten(line: str) -> Row:
    return line[:STRICT_NAME].strip(), line[STRICT_NAME:]


def _tabbed(rest: str) -> str:
    return "\t".join(["", *rest.split()])
