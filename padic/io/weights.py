"""The numbers on the links: which column, how they are spelt, and whether they are distances."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from padic.io.labels import Labels
from padic.io.reading import Reading, UnclearFile, question
from padic.io.roles import column
from padic.io.words import HEADINGS, headed, key


def numbers(table: pd.DataFrame, columns: list[Any], reading: Reading) -> Any:
    """Return columns as floats, with NaN for a missing value."""
    if reading.decimal != "," and not reading.missing:
        with suppress(ValueError):
            return table[columns].to_numpy().astype(float)
    found = Labels(table, columns, reading)
    found.drop([*found.words("blank"), "nan", "-", "."])
    texts = pd.Series(found.names, found.names, dtype=str).str.normalize("NFKC").str.lower()
    texts = texts.replace({"true": "1", "false": "0"}).str.replace("−", "-")
    commas = texts.str.fullmatch(r"-?[\d. ]*,\d+(e.*)?")
    grouped = texts.str.fullmatch(r"-?[1-9]\d{0,2}[,.]\d{3}")
    if not reading.decimal and commas.any() and (grouped[commas].all() or grouped[~commas].any()):
        raise question("decimal", found.rows(texts.index[commas]))
    decimal = reading.decimal or ("," if commas.any() else ".")
    grouping = "." if decimal == "," else ","
    plain = texts.str.replace(rf"(?<=\d)[ '{grouping}](?=\d{{3}}(\D|$))", "", regex=True)
    texts = texts.where(texts.str.match("-?0"), plain).str.replace(decimal, ".")
    if bad := list(texts.index[pd.to_numeric(texts, errors="coerce").isna()]):
        raise question("number", found.rows(bad), labels=bad)
    return np.append(texts.to_numpy(object).astype(float), np.nan)[found.codes]


def check_distances(reading: Reading, sign: str) -> None:
    """Ask before numbers with this sign of being distances are taken for anything else."""
    if reading.distances is None and reading.max_distance is None:
        raise question("distances", sign=sign)


def check_similarities(reading: Reading, sign: str) -> None:
    """Ask before numbers with this sign of being similarities are taken for distances."""
    if reading.distances is None and reading.max_distance is not None:
        raise question("similarities", sign=sign)


def weights_of(table: pd.DataFrame, ends: list[Any], reading: Reading) -> Any:
    """Return the number on each row of a list, or None if it has none."""
    others, needed = table.columns.drop(ends), reading.needs_weights
    roles = ["weight", "distance"] if reading.max_distance is None else ["distance", "weight"]
    if reading.distances is False and not needed:  # Then every row is a link, even at 0.
        roles = ["weight"]
    found = [name for role in roles for name in headed(others, HEADINGS[role])]
    if reading.weight is not None:
        found = [column(table, "weight", reading.weight)]
    elif ends == [0, 1] and 2 in others and (needed or reading.source is None):
        found = [2]
    if not found and needed and len(table):
        raise question("weight", columns=list(others))
    if not found:
        return None
    sign, heading = f"they are called {found[0]!r}", key(found[0])
    if heading in HEADINGS["distance"] or "distance" in heading:
        check_distances(reading, sign)
    if heading in HEADINGS["similarity"]:
        check_similarities(reading, sign)
    reading.of_similarity = heading in HEADINGS["correlation"]
    try:
        weights = numbers(table, found[:1], reading)[:, 0]
    except UnclearFile as error:
        if needed:
            raise
        line = next(iter(error.lines))
        reading.report.append(f"Weights left out: {found[0]!r} is no clear number in line {line}.")
        return None
    if found == [2] and not needed and not weights.all():
        raise question("zeros", table[weights == 0])
    own = weights[table[ends[0]] == table[ends[1]]]
    if needed and len(own) > 2 and not own.any():
        check_distances(reading, "each is 0 from itself")
    if heading == "combinedscore" and reading.threshold not in (None, 0, 1):
        if (reading.threshold > 1) != (np.nanmax(weights) > 1):
            raise question("scale", high=np.nanmax(weights))
    reading.report.append(
        f"Numbers from {found[0]!r}: {np.fmin.reduce(weights):g} to {np.fmax.reduce(weights):g}."
    )
    return weights
