"""Cells as numbers, with either decimal mark."""

import re
import unicodedata

import numpy as np
import pandas as pd

from padic.io import words
from padic.io.links import Array, Request

_TRUTH = {"TRUE": "1", "True": "1", "FALSE": "0", "False": "0"}
_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number, with either decimal mark."""
    return cell in _TRUTH or bool(_NUMBER.fullmatch(cell.strip()))


def numbers(cells: Array, lines: Array, request: Request) -> Array:
    """Return rows of cells as floats, with NaN for a missing value."""
    try:
        if request.decimal != ",":
            return cells.astype(float)
    except ValueError:
        pass
    codes, distinct = pd.factorize(cells.ravel())
    texts = [unicodedata.normalize("NFKC", cell).strip().replace("−", "-") for cell in distinct]
    texts = [_TRUTH.get(text) or re.sub(r"(?<=\d)[ '](?=\d{3})", "", text) for text in texts]

    def refuse(position: int, why: str) -> ValueError:
        row = np.argmax(codes == position) // (cells.size // len(cells))
        return ValueError(f"Line {lines[row]} has the weight {distinct[position]!r}, {why}.")

    decimal = request.decimal
    commas = [i for i, text in enumerate(texts) if "," in text and is_number(text)]
    if commas and not decimal:
        thousands = all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", texts[i]) for i in commas)
        if thousands or any(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) for text in texts):
            raise refuse(commas[0], "where the comma is unclear. Set decimal=',' or decimal='.'")
        decimal = ","
        request.notes.append("Weights have a decimal comma.")
    grouping = re.compile(rf"(?<=[0-9]){'[.]' if decimal == ',' else ','}(?=\d{{3}}(\D|$))")
    values = np.empty(len(texts))
    for i, text in enumerate(texts):
        text = text if re.match("-?0", text) else grouping.sub("", text)
        try:
            values[i] = float(text.replace(",", ".") if decimal == "," else text)
        except ValueError:
            if text not in words.BLANKS | request.missing | {"-", "."}:
                raise refuse(i, "which is no number. Correct it, or list it in missing=") from None
            values[i] = np.nan
    return np.take(values, np.asarray(codes, dtype=np.intp)).reshape(cells.shape)
