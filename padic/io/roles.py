"""Which kind of list a table is, and which two of its columns make the edges."""

import pandas as pd

from padic.io import words
from padic.io.links import Request, quoted
from padic.io.table import Table
from padic.io.weights import is_number

Roles = tuple[str, int, int]  # The kind of table, its source, and its target or group.


def find_roles(table: Table, request: Request) -> Roles:
    """Return the roles of the columns that were asked for, or that the table itself shows."""
    names = table.names
    source, target, group = (
        None if wanted is None else table.column(wanted)
        for wanted in (request.source, request.target, request.group)
    )
    other = target if group is None else group
    found = words.roles(names)
    real = [i for i, name in enumerate(names) if name and not name.startswith("Unnamed: ")]
    if source is None and other is None:
        if found:
            return found
        if _starts_with_ends(table, real):
            return "edge list", real[0], real[1]
    elif source is None or other is None:  # One column is named: find its partner.
        known = other if source is None else source
        rest = [i for i in (found[1:] if found and known in found[1:] else real) if i != known]
        partner = rest[0] if len(rest) == 1 else None
        if partner is None and group is not None:
            partner = words.find(names, words.MEMBERS)
        source, other = (partner, other) if source is None else (source, partner)
    if source is None or other is None:
        raise ValueError(
            f"Cannot tell the roles of the columns {quoted(names, 50)}. Name two of them: source= "
            "and target= for edges or for infector and case, source= and group= for memberships."
        )
    if source == other:
        raise ValueError(f"Column {names[source]!r} has both roles. Name two different columns.")
    if group is not None or (target is None and found == ("membership table", source, other)):
        return "membership table", source, other
    familiar = found is not None and {source, other} == set(found[1:])
    return _line_list(table, source, other, familiar) or ("edge list", source, other)


def _starts_with_ends(table: Table, real: list[int]) -> bool:
    """Tell whether the first two of the `real` columns are the ends of edges."""
    cells, names = table.cells[:1000, real], [table.names[i] for i in real]
    if len(real) > 2 and len(cells) > 1 and set(cells.ravel()) <= {"0", "1"}:
        return False  # A matrix that is not square.
    if table.named:
        twins = len(names) > 1 and words.twins(*names[:2]) is not None
        return twins or names in (["0", "1"], ["0", "1", "2"])
    if len(real) == 2:
        return True
    counter = [[str(i + start) for i in range(len(cells))] for start in (0, 1)]
    if len(cells) > 4 and cells[:, 0].tolist() in counter and "".join(cells[:, 2]).isdigit():
        return False  # The first column may be a row number.
    rest = cells[cells[:, 1] != "", 2:].ravel()  # Perhaps a weight and a time.
    return len(real) <= 4 and all(is_number(c) or c in words.BLANKS - {""} for c in rest)


def _line_list(table: Table, source: int, target: int, familiar: bool) -> Roles | None:
    """Find infector and case by the infector's heading, or by there being one row per case."""
    both_ways = ((source, target), (target, source))
    for infector, case in both_ways:
        if words.key(table.names[infector]) in words.INFECTORS:
            return "line list", infector, case
    if familiar or not table.named:
        return None
    for infector, case in both_ways:
        cases = pd.Index(table.cells[:, case])
        if cases.is_unique and not cases.isin(words.BLANKS).any():
            headed = case == target and words.key(table.names[case]) in words.CASES
            if headed or any(map(words.is_placeholder, set(table.cells[:, infector]) - set(cases))):
                return "line list", infector, case
    return None
