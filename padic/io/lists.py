"""Tables with a role for each column: edge lists, line lists and membership tables."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from padic.inference.groups import is_unknown
from padic.io import words
from padic.io.links import MAX_GROUP_PAIRS, Array, Links, Request, quoted, within_limit
from padic.io.table import Table, is_number, numbers

FOREST = (
    "A line list is a forest by construction, so its edges say nothing about a hierarchy: "
    "only the cluster sizes are used."
)
CLIQUES = (
    "A membership table is a set of cliques by construction, so its edges say nothing about a "
    "hierarchy: only the cluster sizes are used."
)


def from_list(table: Table, request: Request, quotes_na: bool) -> Links:
    """Read a table by the roles of its columns."""
    kind, first, second = _roles(table, request)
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


def _roles(table: Table, request: Request) -> tuple[str, int, int]:
    names = table.names
    source, target, group = (
        None if wanted is None else table.column(wanted)
        for wanted in (request.source, request.target, request.group)
    )
    found = words.roles(names)
    real = [i for i, name in enumerate(names) if name and not name.startswith("Unnamed: ")]
    if source is None and target is None and group is None:
        if found:
            return found
        if (
            table.named
            and len(real) > 1
            and words.twins(names[real[0]], names[real[1]]) is not None
        ):
            return "edge list", real[0], real[1]
        if table.named and [names[i] for i in real] in (["0", "1"], ["0", "1", "2"]):
            return "edge list", real[0], real[1]
        if not table.named and _is_plain(table):
            return "edge list", 0, 1
    given = target if group is None else group
    if (source is None) != (given is None):  # One column is named: find the other.
        known = given if source is None else source
        rest = [i for i in (found[1:] if found and known in found[1:] else real) if i != known]
        other = rest[0] if len(rest) == 1 else None
        if other is None and group is not None:
            other = words.find(names, words.MEMBERS)
        source, given = (other, given) if source is None else (source, other)
    if source is None or given is None:
        raise ValueError(
            f"Cannot tell the roles of the columns {quoted(names, 50)}. Name two of them: source= "
            "and target= for edges or for infector and case, source= and group= for memberships."
        )
    if source == given:
        raise ValueError(f"Column {names[source]!r} has both roles. Name two different columns.")
    if group is not None or (target is None and found == ("membership table", source, given)):
        return "membership table", source, given
    for infector, case in ((source, given), (given, source)):
        if words.key(names[infector]) in words.INFECTORS:
            return "line list", infector, case
    if table.named and not (found and {source, given} == set(found[1:])):
        for infector, case in ((source, given), (given, source)):
            cases = pd.Index(table.cells[:, case])  # One row per case, and some with no infector.
            if cases.is_unique and not cases.isin(words.BLANKS).any():
                if any(map(words.is_placeholder, set(table.cells[:, infector]) - set(cases))):
                    return "line list", infector, case
    return "edge list", source, given


def _is_plain(table: Table) -> bool:
    """Tell whether a table with no header is two ends, then perhaps a weight and a time."""
    cells = table.cells[:1000]
    if cells.shape[1] == 2:
        return True
    counter = [[str(i + start) for i in range(len(cells))] for start in (0, 1)]
    if len(cells) > 4 and cells[:, 0].tolist() in counter and "".join(cells[:, 2]).isdigit():
        return False  # The first column may be a row number.
    if len(cells) > 1 and set(cells.ravel()) <= {"0", "1"}:
        return False  # A matrix that has lost some rows.
    rest = cells[cells[:, 1] != "", 2:].ravel()
    return cells.shape[1] <= 4 and all(is_number(c) or c in words.BLANKS - {""} for c in rest)


def _encode(cells: Array) -> tuple[Array, list[str]]:
    """Return each cell's position among the distinct labels, and those labels."""
    codes, distinct = pd.factorize(cells.ravel())
    labels = distinct.tolist()
    everything = "".join(labels)
    if everything.isascii() and len(everything.split()) == 1 and everything == everything.strip():
        return codes.reshape(cells.shape), labels
    return _rename(codes.reshape(cells.shape), [words.tidy(label) for label in labels])


def _rename(codes: Array, labels: list[Any]) -> tuple[Array, list[str]]:
    """Merge equal labels. The code of a label that is None becomes -1."""
    merged, distinct = pd.factorize(np.array([*labels, None], dtype=object))
    return merged[codes], distinct.tolist()


def _drop(
    codes: Array, labels: list[str], blanks: Iterable[str], request: Request
) -> tuple[Array, list[str]]:
    """Turn placeholders into -1."""
    gone = (set(blanks) - request.keep | request.missing | {""}).intersection(labels)
    if not gone:
        return codes, labels
    codes, labels = _rename(codes, [None if label in gone else label for label in labels])
    request.tally(f"Cells that name nobody ({quoted(sorted(gone), 12)})", int((codes < 0).sum()))
    return codes, labels


def _unclear(label: str, line: int, why: str) -> ValueError:
    return ValueError(
        f"Line {line} has {label!r}, which {why}. Say missing=[{label!r}] if it names nobody, or "
        f"keep=[{label!r}] if it is a real label."
    )


def _whole_numbers(cells: Array, request: Request) -> Array:
    """Undo pandas' 7.0, which it writes for 7 in a column that has gaps."""
    for column, other in ((0, 1), (1, 0)):
        if any(cell.endswith(".0") for cell in cells[:1000, column]) or not any(
            cells[:1000, column]
        ):
            floats, ints = (set(cells[:, i]) - words.BLANKS for i in (column, other))
            if floats and all(re.fullmatch(r"-?\d+\.0", cell) for cell in floats):
                if all(cell.isdigit() for cell in ints):
                    cells[:, column] = [cell.removesuffix(".0") for cell in cells[:, column]]
                    request.notes.append("One column writes its ids as 7.0: read as 7.")
    return cells


def _spellings(
    codes: Array, labels: list[str], request: Request, lines: Array | None = None, sure: int = 0
) -> tuple[Array, list[str]]:
    """Deal with labels that may be one: refuse them if `lines` is given, or else warn.

    The first `sure` labels have rows of their own, and so are different from each other.
    """
    if request.similar == "keep":
        return codes, labels
    strict = lines is not None or request.similar == "merge"
    forms = words.likenesses(labels, zeros=strict)
    if len(set(forms)) == len(forms):
        return codes, labels
    earliest: dict[str, int] = {}
    firsts = [earliest.setdefault(form, i) for i, form in enumerate(forms)]
    later = [i for i in range(sure, len(labels)) if firsts[i] != i]
    if not later:
        return codes, labels
    pair = f"{labels[later[0]]!r} and {labels[firsts[later[0]]]!r}"
    if request.similar == "merge":
        request.tally(f"Spellings merged, such as {pair}", len(later))
        return _rename(codes, labels[:sure] + [labels[i] for i in firsts[sure:]])
    advice = "Say similar='merge' if such labels are one, or similar='keep' if they are two."
    if lines is not None:
        line = lines[np.argwhere(codes == later[0])[0, 0]]
        raise ValueError(f"Line {line}: {pair} may be two spellings of one label. {advice}")
    request.doubts.append(f"{pair} look alike, and were kept apart. {advice}")
    return codes, labels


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
    cells = _whole_numbers(table.cells[:, [first, second]], request)
    if re.match(r"% *bip\b", table.comments):  # KONECT counts each side from 1.
        cells = np.array(["left ", "right "], dtype=object) + cells
    codes, labels = _encode(cells)
    if "combinedscore" in map(words.key, table.names):  # STRING: NA is a gene, and Dl is not dl.
        codes, labels = _drop(codes, labels, [], request)
    else:
        # R writes a missing value as NA, and the label NA in quotes.
        blanks = words.BLANKS - {"NA"} if quotes_na else words.BLANKS
        if found := sorted((blanks - request.keep - request.missing - {""}).intersection(labels)):
            request.doubts.append(f"Took {quoted(found)} as missing; keep={found} makes a label.")
        codes, labels = _drop(codes, labels, blanks, request)
        busy = np.flatnonzero(np.bincount(codes[codes >= 0], minlength=len(labels)) > 1).tolist()
        for i in busy:
            label = labels[i]
            if not label[-1].isdigit() and label not in request.keep and words.is_void(label):
                line = table.lines[np.argwhere(codes == i)[0, 0]]
                raise _unclear(label, line, "would join clusters")
    codes, labels = _spellings(codes, labels, request)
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


def _check_single(label: str, known: set[str], line: int) -> None:
    parts = [part.strip() for part in re.split(r"[;,|/&+]| and | or ", label)]
    if len(parts) > 1 and (known.issuperset(parts) or (";" in label and known & set(parts))):
        raise ValueError(
            f"Line {line} has several values in one cell, {label!r}. Give each a row of its own, "
            f"or say keep=[{label!r}] if it is one label."
        )


def _line_list(table: Table, infector: int, case: int, request: Request) -> Links:
    cells = _whole_numbers(table.cells[:, [case, infector]], request)
    codes, labels = _encode(cells.T)  # Cases come first, then infectors with no row of their own.
    codes = codes.T
    ids = set(labels[: codes[:, 0].max() + 1]) - request.missing - {""}
    if odd := sorted(ids & words.BLANKS - request.keep):
        request.doubts.append(f"{quoted(odd)} is an id, so it is a case; or say missing={odd}.")
    blanks = [label for label in labels if label not in ids and words.is_placeholder(label)]
    codes, labels = _drop(codes, labels, blanks, request)
    if (nameless := (codes[:, 0] < 0) & (codes[:, 1] >= 0)).any():
        raise ValueError(f"Line {table.lines[nameless][0]} has an infector but no id. Give it one.")
    request.tally("Rows with no id left out", int((codes[:, 0] < 0).sum()))
    codes, labels = _spellings(codes, labels, request, table.lines, len(ids))
    coded = all(re.search(r"\d", label) for label in ids)
    for i, row, count in zip(
        *np.unique(codes[:, 1], return_index=True, return_counts=True), strict=True
    ):
        if i >= len(ids) and (label := labels[i]) not in request.keep:
            _check_single(label, ids, table.lines[row])
            wordy = coded and not re.search(r"\d|^[a-f]{6}$", label)
            if count > 1 and (wordy or re.fullmatch(r"0|99+", label)):
                raise _unclear(label, table.lines[row], f"is no case, yet infects {count}")
    request.tally("Infectors with no row of their own, kept as vertices", len(labels) - len(ids))
    request.tally("Rows that repeat an id", int((codes[:, 0] >= 0).sum()) - len(ids))
    weighted = request.weight is not None or request.threshold is not None
    weights = _weights(table, (case, infector), request) if weighted else None
    links = _links("line list", labels, codes, weights)
    links.attributes = _attributes(table, codes[:, 0], labels, (case, infector))
    links.sizes_only = FOREST
    return links


def _membership(table: Table, member: int, group: int, request: Request) -> Links:
    if request.weight is not None or request.threshold is not None:
        raise ValueError(
            "A membership table has no edge weights: leave out weight= and threshold=."
        )
    members, labels = _drop(*_encode(table.cells[:, member]), words.BLANKS, request)
    for label in set(filter(words.is_void, labels)) - request.keep:
        rows = np.flatnonzero(members == labels.index(label))
        if len(rows) > 1:
            raise _unclear(label, table.lines[rows[0]], "would join clusters")
    members, labels = _spellings(members, labels, request)
    groups, names = _encode(table.cells[:, group])
    blanks = set(filter(is_unknown, names)).difference(labels)
    groups, names = _spellings(*_drop(groups, names, blanks, request), request, table.lines)
    known = set(names)
    for i, row in zip(*np.unique(groups, return_index=True), strict=True):
        if i >= 0 and names[i] not in request.keep:
            _check_single(names[i], known, table.lines[row])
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
    return Links("membership table", labels, pairs, attributes=attributes, sizes_only=CLIQUES)


def _attributes(
    table: Table, owners: Array, labels: list[str], used: tuple[int, ...]
) -> dict[str, dict[str, Any]]:
    """Return the other columns by vertex, as text. Cells that disagree are left out."""
    attributes = {}
    for column, name in enumerate(table.names):
        if column not in used and name:
            codes, texts = _encode(table.cells[:, column])
            values: dict[str, Any] = {}
            for owner, code in zip(owners.tolist(), codes.tolist(), strict=True):
                if owner >= 0 and texts[code]:
                    if values.setdefault(labels[owner], texts[code]) != texts[code]:
                        values[labels[owner]] = None
            attributes[name] = {label: text for label, text in values.items() if text}
    return attributes
