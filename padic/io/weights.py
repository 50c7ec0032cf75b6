"""The numbers on the links: which column, how they are spelt, and whether they are distances."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from padic.io.labels import Labels
from padic.io.reading import Reading, UnclearFile, question, quoted
from padic.io.roles import column, is_mash
from padic.io.words import HEADINGS, headed, key, reads_as

SAMPLE = 200  # The first rows, which show whether a column holds numbers.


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
    reading.shows_distances = True
    if reading.distances is None and reading.max_distance is None:
        raise question("distances", sign=sign)


def check_similarities(reading: Reading, sign: str) -> None:
    """Ask before numbers with this sign of being similarities are taken for distances."""
    if reading.distances is None and reading.max_distance is not None:
        raise question("similarities", sign=sign)


def weights_of(table: pd.DataFrame, ends: list[Any], reading: Reading) -> Any:
    """Return the number on each row of a list, or None if it has none."""
    reading.unused = others = list(table.columns.drop(ends))
    found = _weight_columns(table, ends, reading)[:1]
    rows = table[:SAMPLE]
    unused = [name for name in others if name not in found and _holds_numbers(rows[name])]
    reading.numbers = [name for name in unused if not _is_time(rows[name])]
    if not found and reading.of_distance and len(reading.numbers) == 1:
        found = [unused.pop(unused.index(reading.numbers[0]))]
    if unused:
        reading.report.append(f"Columns of numbers not taken as weights: {quoted(unused)}.")
    if found:
        return _weights(table, found[0], ends, reading)
    # A cut may be meant for the rows of each pair, unless some column could be meant too.
    if reading.has_cut and not reading.repeats and reading.numbers:
        raise question("weight", columns=others)
    return None


def _weight_columns(table: pd.DataFrame, ends: list[Any], reading: Reading) -> list[Any]:
    """The columns that may hold the links' numbers, the likeliest first."""
    others, needed = table.columns.drop(ends), reading.needs_weights
    if reading.weight is not None:
        return [] if reading.weight is False else [column(table, "weight", reading.weight)]
    if ends == [0, 1] and 2 in others and (needed or reading.source is None or is_mash(table)):
        return [2]
    weights = headed(others, HEADINGS["weight"]) + [x for x in others if reads_as(key(x), "amount")]
    weights.sort(key=lambda name: (table[name] == table[name].iloc[0]).all())  # Constants last.
    distances = headed(others, HEADINGS["distance"])
    distances += [
        x for x in others if reads_as(key(x), "distance") and _holds_numbers(table[x][:SAMPLE])
    ]
    if reading.distances is False and not needed:  # Then every row is a link, even at 0.
        return weights
    return distances + weights if reading.of_distance else weights + distances


def _holds_numbers(cells: pd.Series) -> bool:
    filled = [cell for cell in set(cells) if not reads_as(cell, "blank")]
    return bool(filled) and all(reads_as(cell, "number") for cell in filled)


def _is_time(cells: pd.Series) -> bool:
    if isinstance(cells.name, str):
        return key(cells.name) in HEADINGS["time"]
    return bool(pd.to_numeric(cells, errors="coerce").is_monotonic_increasing)


def _weights(table: pd.DataFrame, name: Any, ends: list[Any], reading: Reading) -> Any:
    needed = reading.needs_weights
    sign, heading = f"they are called {name!r}", key(name)
    if name == 2 and is_mash(table):
        check_distances(reading, "the file is from Mash")
    if heading in HEADINGS["distance"] or reads_as(heading, "distance"):
        check_distances(reading, sign)
    if heading in HEADINGS["similarity"]:
        check_similarities(reading, sign)
    reading.of_similarity = heading in HEADINGS["correlation"]
    reading.is_score = "score" in heading or heading in HEADINGS["score"]
    reading.is_amount = reads_as(heading, "amount")
    try:
        weights = numbers(table, [name], reading)[:, 0]
    except UnclearFile as error:
        if needed:
            raise
        if table[name][:SAMPLE].map(lambda cell: reads_as(cell, "number")).mean() > 0.5:
            error.choices["Leave the numbers out"] = {"weight": False}
            raise
        line = next(iter(error.lines))
        reading.report.append(f"Weights left out: {name!r} is no clear number in line {line}.")
        return None
    own = weights[table[ends[0]] == table[ends[1]]]
    is_stated = heading == "weight" or reading.is_amount
    if (needed or not is_stated) and len(own) > 2 and not own.any():
        check_distances(reading, "each is 0 from itself")
    if not (needed or is_stated or reading.of_distance or weights.all()):
        raise question("zeros", table[weights == 0], column=name)
    if heading == "combinedscore" and reading.threshold not in (None, 0, 1):
        if (reading.threshold > 1) != (np.nanmax(weights) > 1):
            raise question("scale", high=np.nanmax(weights))
    reading.report.append(
        f"Numbers from {name!r}: {np.fmin.reduce(weights):g} to {np.fmax.reduce(weights):g}."
    )
    return weights
