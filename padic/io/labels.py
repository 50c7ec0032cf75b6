"""From columns of cells to labels, with a question wherever one is unclear."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import compress, filterfalse
from typing import Any

import numpy as np
import pandas as pd

from padic.io.reading import Reading, question, quoted
from padic.io.words import column_name, reads_as, remarks, spelling, tidy, unlike

FOOTER_ROWS = 10  # The most rows of notes below a table.
_is_serial = re.compile(r"\w*[1-6]\d*").fullmatch  # Most labels are, and none is a known word.


class Labels:
    """Columns of a table as their distinct `names`, and each cell's position in those, or -1."""

    def __init__(self, table: pd.DataFrame, columns: list[Any], reading: Reading) -> None:
        self.table, self.reading = table, reading
        codes, names = pd.factorize(table[columns].to_numpy(object).ravel())
        self.codes, self.names = codes.reshape(-1, len(columns)), names.tolist()
        if not re.fullmatch("[!-~]*", "".join(self.names)):
            self.rename([tidy(name) for name in self.names])

    def rename(self, names: list[Any]) -> None:
        """Merge the labels that get equal names, and drop those that get None."""
        merged, distinct = pd.factorize(np.array([*names, None], dtype=object))
        self.codes, self.names = merged[self.codes], distinct.tolist()

    def cells(self) -> Any:
        """Return each cell's label, or None."""
        return np.array([*self.names, None], dtype=object)[self.codes]

    def rows(self, names: Iterable[str]) -> pd.DataFrame:
        """Return the rows that hold any of these labels."""
        return self.table[pd.DataFrame(self.cells()).isin(set(names)).any(axis=1).to_numpy()]

    def words(self, *kinds: str, times: int = 1) -> list[str]:
        """Return the labels of these kinds that fill at least so many cells."""
        often = compress(self.names, (self._counts() >= times).tolist())
        worded = often if "code" in kinds else filterfalse(str.isdigit, often)
        return [name for name in filterfalse(_is_serial, worded) if reads_as(name, *kinds)]

    def odd_words(self) -> list[str]:
        """Return the words that recur among numbered labels."""
        repeated = set(self.repeated())
        return [name for name in unlike(self.names) if name in repeated]

    def repeated(self) -> list[str]:
        """Return the labels that fill several cells."""
        return list(compress(self.names, (self._counts() > 1).tolist()))

    def _counts(self) -> Any:
        return np.bincount(self.codes.ravel() + 1, minlength=len(self.names) + 1)[1:]

    def drop(self, blanks: Iterable[str], spared: Iterable[str] = ()) -> None:
        """Take these as missing values, less those kept, and with those named but not `spared`."""
        blanks = set(blanks) - self.reading.keep | self.reading.missing - set(spared) | {""}
        if gone := sorted(blanks.intersection(self.names)):
            self.rename([None if name in blanks else name for name in self.names])
            self.reading.tally(f"Missing values ({quoted(gone)})", (self.codes < 0).sum())

    def attributes(self, used: list[Any]) -> dict[str, dict[str, Any]]:
        """Return each label's other columns, as text. Blank or differing cells give none."""
        found: dict[str, dict[str, Any]] = {name: {} for name in self.names}
        names = [x for x in self.table if isinstance(x, str)] or list(self.table)
        for name in (x for x in names if x not in used):
            texts = {cell: tidy(cell) for cell in set(self.table[name])}
            blanks = {x for x in texts.values() if reads_as(x, "blank")} - self.reading.keep
            blanks |= self.reading.missing
            cells = zip(self.cells()[:, 0], map(texts.get, self.table[name].tolist()), strict=True)
            known = {(vertex, text) for vertex, text in cells if text not in blanks}
            counts = Counter(vertex for vertex, _ in known)
            for vertex, value in (pair for pair in known if pair[0] and counts[pair[0]] == 1):
                found[vertex][column_name(name)] = value
        return found

    def ask(self, name: str, labels: Iterable[str]) -> None:
        """Ask whether these labels are real, unless the user has kept them."""
        if labels := [label for label in labels if label not in self.reading.keep]:
            raise question(name, self.rows(labels), labels=labels)

    def check_vertices(self, lone: Any) -> None:
        """Ask about labels that may be no vertices. The `lone` rows make no link."""
        self.ask("unknown", [x for x in self.words("unknown", times=2) if not reads_as(x, "name")])
        self.ask("date", self.words("date") if "-" in "".join(self.names) else [])
        cells, lines = self.cells(), self.table.index.to_numpy()
        gaps = np.flatnonzero(np.diff(lines) > 1) + 1
        footer = gaps[(gaps > 1) & (gaps >= len(cells) - FOOTER_ROWS)].min(initial=len(cells))
        # A note stands alone in its row, or below an empty row at the end.
        suspect = lone | (np.arange(len(cells)) >= footer)
        suspect[-1:] |= [reads_as(str(cell), "total") for cell in cells[-1:, 0]]
        if re.search("[#%]", "".join(self.names)):  # Or it is a row that was commented out.
            suspect |= [str(cell)[0] in "#%" for cell in cells[:, 0]]
        if suspect.any():
            others = set(cells[~suspect].ravel()) - {None}
            self.ask("remark", remarks(dict.fromkeys(cells[suspect].ravel()), others))
        self.check_lists()

    def check_lists(self) -> None:
        """Ask about cells that seem to list several. "Lee, Ann" and "K03455|1983" are names."""
        if re.search("[;|,]", "".join(self.names)):
            known = set(self.names)
            lists = [x for x in self.names if re.search(r"\w *; *\w|\w,.*\w,.*\w", x)]
            pairs = [x for x in self.names if known & set(re.split(" *[,|] *", x)) - {x}]
            self.ask("several", dict.fromkeys(lists + pairs))

    def check_spellings(self, zeros: bool, distinct: Collection[str] = ()) -> None:
        """Ask about labels that may be one. Those in `distinct` are known to differ."""
        similar, first = self.reading.similar, {spelling(x): x for x in distinct}
        all_digits = "".join(self.names).encode().isdigit()
        if similar == "keep" or (all_digits and not zeros and not similar):
            return
        same = [first.setdefault(spelling(x, zeros or bool(similar)), x) for x in self.names]
        same = [b if b in distinct else a for a, b in zip(same, self.names, strict=True)]
        if pairs := [(a, b) for a, b in zip(same, self.names, strict=True) if a != b]:
            if not similar:
                raise question("spelling", self.rows(pairs[0]), one=pairs[0][0], other=pairs[0][1])
            self.reading.tally(f"Spellings merged, such as {quoted(pairs[0])}", len(pairs))
            self.rename(same)
