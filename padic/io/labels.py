"""From cells to numbered labels: placeholders, spellings, and what would join clusters."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from padic.io import words
from padic.io.links import Array, Request, quoted

_DATE = re.compile(r"\n(\d\d?-(?:Mar|Sep|Oct|Dec)|\d{4}-\d\d-\d\d 00:00:00)(?=\n)")


def encode(cells: Array) -> tuple[Array, list[str]]:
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


def drop(
    codes: Array, labels: list[str], blanks: Iterable[str], request: Request
) -> tuple[Array, list[str]]:
    """Turn placeholders into -1."""
    gone = (set(blanks) - request.keep | request.missing | {""}).intersection(labels)
    if not gone:
        return codes, labels
    codes, labels = _rename(codes, [None if label in gone else label for label in labels])
    request.tally(f"Cells that name nobody ({quoted(sorted(gone), 12)})", int((codes < 0).sum()))
    return codes, labels


def whole_numbers(cells: Array, request: Request) -> Array:
    """Undo pandas' 7.0, which it writes for 7 in a column that has gaps."""
    for column, other in ((0, 1), (1, 0)):
        sample = cells[:1000, column]
        if not any(sample) or any(cell.endswith(".0") for cell in sample):
            floats, ints = (set(cells[:, i]) - words.BLANKS for i in (column, other))
            if floats and all(re.fullmatch(r"-?\d+\.0", cell) for cell in floats):
                if all(cell.isdigit() for cell in ints):
                    cells[:, column] = [cell.removesuffix(".0") for cell in cells[:, column]]
                    request.notes.append("One column writes its ids as 7.0: read as 7.")
    return cells


def spellings(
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
        line = first_line(codes, later[0], lines)
        raise ValueError(f"Line {line}: {pair} may be two spellings of one label. {advice}")
    request.doubts.append(f"{pair} look alike, and were kept apart. {advice}")
    return codes, labels


def check_vertices(codes: Array, labels: list[str], lines: Array, request: Request) -> None:
    """Refuse a placeholder that recurs, and warn of gene names that Excel has made dates of."""
    recurring = np.flatnonzero(np.bincount(codes[codes >= 0], minlength=len(labels)) > 1)
    for i in recurring.tolist():
        label = labels[i]
        numbered = label[-1].isdigit() and label[0] != "-"  # Most are, and skip the slower test.
        if not numbered and label not in request.keep and words.is_void(label):
            raise unclear(label, first_line(codes, i, lines), "would join clusters")
    if dates := sorted(set(_DATE.findall("\n".join(["", *labels, ""]))) - request.keep):
        request.doubts.append(
            f"Some labels are dates: {quoted(dates)}. Excel makes these of genes such as MARCH1 "
            "and MARC1, which then become one. Restore the names, or list the dates in keep=."
        )


def first_line(codes: Array, code: int, lines: Array) -> int:
    """Return the line on which a label first occurs."""
    return int(lines[np.argwhere(codes == code)[0, 0]])


def several(label: str, line: int) -> ValueError:
    """Return the error for a cell that holds more than one label."""
    return ValueError(
        f"Line {line} has several values in one cell, {label!r}. Give each label a row of its own "
        f"and remarks a column, or say keep=[{label!r}] if it is one label."
    )


def unclear(label: str, line: int, why: str) -> ValueError:
    """Return the error for a word that may or may not be a vertex."""
    return ValueError(
        f"Line {line} has {label!r}, which {why}. Say missing=[{label!r}] if it names nobody, or "
        f"keep=[{label!r}] if it is a real label."
    )
