"""What the form's report says of its methods, and of the columns in its downloads."""

import re
import tomllib
from collections.abc import Collection, Iterable
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from padic.answer import Answer
from padic.inference.chain_fit import ChainFit
from padic.spread.outbreaks import Outbreaks

TEXTS = tomllib.loads(Path(__file__).with_name("explanations.toml").read_text("utf-8"))


def methods(answer: Answer) -> str:
    """Return a paragraph on the methods that this answer used, and no others."""
    result, outbreaks = answer.result, answer.outbreaks
    fit = result.stated_chains
    has_fit = isinstance(fit, ChainFit) and not pd.isna(fit.R.value)
    by_bits = result.p_value_is_bound or not (
        result.rewired or result.by_sizes or result.seen.edge_kind == "correlations"
    )
    is_used = {
        "always": True,
        "simulation": result.tests and not by_bits,
        "bound": result.tests and by_bits,
        "chains": has_fit,
        "dates": has_fit and isinstance(fit, ChainFit) and fit.dates,
        "groups": result.groups,
        "weights": result.groups and result.groups.weights == "used",
        "given": any(not isinstance(each, str) for each in answer.fits.values()),
        "addresses": answer.clusters and answer.clusters.cuts,
        "outbreaks": isinstance(outbreaks, Outbreaks),
    }
    text = " ".join(TEXTS["methods"][name] for name, used in is_used.items() if used)
    return text.format(
        version=version("padic-networks"),
        seed=result.seed,
        explanations="; ".join(null.wording for null in result.nulls),
        draws=outbreaks.parameters["realizations"] if isinstance(outbreaks, Outbreaks) else 0,
    )


def glossary(
    columns: Iterable[str], own: Collection[str], options: Collection[str]
) -> pd.DataFrame:
    """Explain each column. The user's `own` and the reader's `options` need no entry."""

    def meaning(column: str) -> str:
        if column in own:
            return "A column of your file."
        if column in options and column != "file":
            return "A choice that was made in reading the file."
        return str(next(x for key, x in TEXTS["columns"].items() if re.fullmatch(key, column)))

    return pd.DataFrame([(x, meaning(x)) for x in columns], columns=["Column", "What it holds"])
