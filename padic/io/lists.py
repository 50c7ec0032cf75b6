"""Tables with a role for each column: edge lists, line lists and membership tables."""

import re
from typing import Any

import numpy as np

from padic.io import words
from padic.io.labels import (
    check_vertices,
    drop,
    encode,
    first_line,
    several,
    spellings,
    unclear,
    whole_numbers,
)
from padic.io.links import MAX_GROUP_PAIRS, Array, Links, Request, quoted, within_limit
from padic.io.placeholders import is_unknown
from padic.io.roles import find_roles
from padic.io.table import Table
from padic.io.weights import numbers


def from_list(table: Table, request: Request, quotes_na: bool) -> Links:
    """Read a table by the roles of its columns."""
    kind, first, second = find_roles(table, request)
    for name in (table.names[first], table.names[second]):
        if not isinstance(request.source, int) and name:
            table.column(name)  # Refuses a name that two columns share.
    if not len(table.cells):
        raise ValueError("The table has a header and no rows. Export it again.")
    parts = {"line list": ("infector", "case"), "membership table": ("member", "group")}
    one, other = parts.get(kind, ("source", "target"))
    names = table.names
    request.notes.append(f"Columns: {one} {names[first]!r}, {other} {names[second]!r}.")
    if kind == "edge list":
        return _edge_list(table, first, second, request, quotes_na)
    if kind == "line list":
        return _line_list(table, first, second, request)
    return _membership(table, first, second, request)


def _weights(table: Table, ends: tuple[int, int], request: Request) -> Array | None:
    if request.weight is not None:
        column: int | None = table.column(request.weight)
    elif table.named:
        names = ["" if i in ends else name for i, name in enumerate(table.names)]
        column = words.find(names, words.WEIGHTS)
    else:
        column = 2 if len(table.names) > 2 and 2 not in ends else None
    needed = request.weight is not None or request.threshold is not None
    if column is None:
        if needed:
            raise ValueError(
                f"A threshold needs weights: name one of {quoted(table.names, 50)} with weight=."
            )
        return None
    try:
        weights = numbers(table.cells[:, column], table.lines, request)
    except ValueError as error:
        if needed:
            raise
        request.notes.append(f"Weights left out. {error}")
        return None
    request.notes.append(f"Weights from column {table.names[column]!r}.")
    if not table.named and not needed and not weights.all():
        request.doubts.append("Column 2 has zeros, kept as edges. If it is a weight, say weight=2.")
        return None
    return weights


def _edge_list(table: Table, first: int, second: int, request: Request, quotes_na: bool) -> Links:
    cells = whole_numbers(table.cells[:, [first, second]], request)
    if re.match(r"% *bip\b", table.comments):  # KONECT counts each side from 1.
        cells = np.array(["left ", "right "], dtype=object) + cells
    codes, labels = encode(cells)
    if "combinedscore" in map(words.key, table.names):  # STRING: NA is a gene, and Dl is not dl.
        codes, labels = drop(codes, labels, [], request)
    else:
        # R writes a missing value as NA, and the label NA in quotes.
        blanks = words.BLANKS - {"NA"} if quotes_na else words.BLANKS
        if found := sorted((blanks - request.keep - request.missing - {""}).intersection(labels)):
            request.doubts.append(f"Took {quoted(found)} as missing; keep={found} makes a label.")
        codes, labels = drop(codes, labels, blanks, request)
        check_vertices(codes, labels, table.lines, request)
    codes, labels = spellings(codes, labels, request)
    links = _links("edge list", labels, codes, _weights(table, (first, second), request))
    if not len(links.pairs):
        request.doubts.append("No row names both ends of an edge. Are these the right columns?")
    snap = re.search(r"Nodes: *(?P<n>\d+)\s+Edges: *(?P<m>\d+)", table.comments)
    if counts := snap or re.match(r"% *a?sym.*\n% *(?P<m>\d+) (?P<n>\d+)", table.comments):
        if len(cells) < int(counts["m"]):
            raise ValueError(
                f"The file declares {int(counts['m']):,} edges and ends on line {table.lines[-1]} "
                f"after {len(cells):,}: it is cut off. To read a part, delete that comment."
            )
        links.declared = int(counts["n"])
    return links


def _links(kind: str, labels: list[str], codes: Array, weights: Array | None) -> Links:
    whole = (codes >= 0).all(axis=1)
    return Links(kind, labels, codes[whole], None if weights is None else weights[whole])


def _line_list(table: Table, infector: int, case: int, request: Request) -> Links:
    cells = whole_numbers(table.cells[:, [case, infector]], request)
    codes, labels = encode(cells.T)  # Cases come first, then infectors with no row of their own.
    codes = codes.T
    ids = set(labels[: codes[:, 0].max() + 1]) - request.missing - {""}
    if odd := sorted(ids & words.BLANKS - request.keep):
        request.doubts.append(f"{quoted(odd)} is an id, so it is a case; or say missing={odd}.")
    blanks = [label for label in labels if label not in ids and words.is_placeholder(label)]
    codes, labels = drop(codes, labels, blanks, request)
    if (nameless := (codes[:, 0] < 0) & (codes[:, 1] >= 0)).any():
        raise ValueError(f"Line {table.lines[nameless][0]} has an infector but no id. Give it one.")
    request.tally("Rows with no id left out", int((codes[:, 0] < 0).sum()))
    codes, labels = spellings(codes, labels, request, table.lines, len(ids))
    _check_outsiders(codes[:, 1], labels, len(ids), table.lines, request)
    request.tally("Infectors with no row of their own, kept as vertices", len(labels) - len(ids))
    request.tally("Rows that repeat an id", int((codes[:, 0] >= 0).sum()) - len(ids))
    weighted = request.weight is not None or request.threshold is not None
    weights = _weights(table, (case, infector), request) if weighted else None
    links = _links("line list", labels, codes, weights)
    links.attributes = _attributes(table, codes[:, 0], labels, (case, infector))
    links.edge_kind = "infections"
    links.infections = links.pairs[:, ::-1]
    return links


def _check_outsiders(
    infectors: Array, labels: list[str], cases: int, lines: Array, request: Request
) -> None:
    """Question the infectors that have no row of their own. They follow the `cases` in `labels`."""
    ids, counts = set(labels[:cases]), np.bincount(infectors[infectors >= 0], minlength=len(labels))
    numbered = all(re.search(r"\d", label) for label in ids)
    names = []
    for i, label in enumerate(labels[cases:], start=cases):
        if label in request.keep:
            continue
        if ids.intersection([*_parts(label), *label.split()]):  # Such as "c1; c2" or "c1?".
            raise several(label, first_line(infectors, i, lines))
        wordy = not re.search(r"\d|^[a-f]{6}$", label)
        if counts[i] > 1 and ((wordy and numbered) or re.fullmatch(r"0|99+", label)):
            raise unclear(
                label, first_line(infectors, i, lines), f"is no case, yet infects {counts[i]}"
            )
        if counts[i] > 1 and wordy:
            names.append(label)
    if names:
        request.doubts.append(
            f"These have no row, yet each infects several: {quoted(names)}. List the people among "
            "them in keep=, and places or remarks in missing=."
        )


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in re.split(r"[;,|/&+?*()]| and | or ", cell)]


def _membership(table: Table, member: int, group: int, request: Request) -> Links:
    if request.weight is not None or request.threshold is not None:
        raise ValueError(
            "A membership table has no edge weights: leave out weight= and threshold=."
        )
    members, labels = drop(*encode(table.cells[:, member]), words.BLANKS, request)
    check_vertices(members, labels, table.lines, request)
    for i, label in enumerate(labels):  # One comma may be that of "Lee, Ann".
        if re.search(r"[;|]|,.*,|,[^\s\d]", label) and label not in request.keep:
            raise several(label, first_line(members, i, table.lines))
    members, labels = spellings(members, labels, request)
    groups, names = encode(table.cells[:, group])
    blanks = set(filter(is_unknown, names)).difference(labels)
    groups, names = spellings(*drop(groups, names, blanks, request), request, table.lines)
    known = set(names)
    for i, name in enumerate(names):
        listed = [part in known for part in _parts(name)]
        if len(listed) > 1 and (all(listed) or (";" in name and any(listed))):
            if name not in request.keep:
                raise several(name, first_line(groups, i, table.lines))
    rows = np.unique(np.column_stack([groups, members])[(groups >= 0) & (members >= 0)], axis=0)
    sizes = np.bincount(rows[:, 0], minlength=1)
    total = int((sizes * (sizes - 1) // 2).sum())
    within_limit("Pairs that share a group", total, MAX_GROUP_PAIRS)
    request.notes.append(f"Groups: {len(names):,}; the largest has {sizes.max():,} members.")
    later = np.repeat(np.cumsum(sizes), sizes) - np.arange(len(rows)) - 1  # Partners of each row.
    left = np.repeat(np.arange(len(rows)), later)
    right = left + 1 + np.arange(total) - np.repeat(np.cumsum(later) - later, later)
    pairs = np.column_stack([rows[left, 1], rows[right, 1]])
    attributes = _attributes(table, members, labels, (member,))
    return Links("membership table", labels, pairs, attributes=attributes, edge_kind="groups")


def _attributes(
    table: Table, owners: Array, labels: list[str], used: tuple[int, ...]
) -> dict[str, dict[str, Any]]:
    """Return the other columns by vertex, as text. Cells that disagree are left out."""
    attributes = {}
    for column, name in enumerate(table.names):
        if column not in used and name:
            codes, texts = encode(table.cells[:, column])
            values: dict[str, Any] = {}
            for owner, code in zip(owners.tolist(), codes.tolist(), strict=True):
                if owner >= 0 and texts[code]:
                    if values.setdefault(labels[owner], texts[code]) != texts[code]:
                        values[labels[owner]] = None
            attributes[name] = {label: text for label, text in values.items() if text}
    return attributes
