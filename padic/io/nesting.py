"""Groups whose numbers start again within larger ones, as households do in each village."""

from typing import Any

import pandas as pd

FILLED = 0.8  # Of the numbers up to its last, each larger group has at least this share.


def restarts_within(table: pd.DataFrame, column: Any) -> Any:
    """Return a column within each of whose values this one counts from its start again, or None.

    Where a group's rows stand together, as a household's men and women do, it is one group.
    """
    numbers = pd.to_numeric(table[column].astype(str).str.extract(r"(\d{1,9})$")[0])
    if numbers.nunique() < 2 or (numbers.dropna().diff() != 0).sum() == numbers.nunique():
        return None
    found = {}
    for other in table.columns.drop(column):
        larger = table[other].where(table[other] != "")
        counts = numbers.groupby(larger).agg(["min", "max", "nunique"]).dropna()
        is_counted = counts["nunique"] >= FILLED * (counts["max"] - counts["min"] + 1)
        if (is_counted & (counts["min"] == numbers.min())).all() and (counts["nunique"] > 1).any():
            found[other] = len(counts)
    return max((other for other in found if found[other] > 1), key=found.__getitem__, default=None)
