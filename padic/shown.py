"""How every result shows itself: paragraphs and tables, as text or as HTML. Text stays text."""

import html
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

type Block = Any  # A paragraph, or a pandas DataFrame.
WIDTH, LONGEST_LINE = 100, 120  # A paragraph is wrapped only if it is much longer than a line.
_TABLE = {"index": False, "na_rep": "", "float_format": "{:.3g}".format}


class Result(ABC):
    """A result is data first. Its sentences are made from its fields, in `_blocks` alone."""

    @abstractmethod
    def _blocks(self) -> Sequence[Block]:
        """The answer first, and then what it rests on."""

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())


def as_text(blocks: Iterable[Block]) -> str:
    """Lay out paragraphs and tables for a terminal."""
    return "\n\n".join(map(_text, blocks))


def _text(block: Block) -> str:
    if not isinstance(block, str):
        return str(block.to_string(**_TABLE))
    return textwrap.fill(block, WIDTH) if len(block) > LONGEST_LINE else block


def as_html(blocks: Iterable[Block], answer_first: bool = True) -> str:
    """Lay out paragraphs and tables for a notebook or a page, with the answer in bold."""
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, str):
            style = "font-weight:bold" if answer_first and not parts else "max-width:50em"
            parts.append(f'<p style="white-space:pre-line;{style}">{html.escape(block)}</p>')
        else:
            parts.append(f'<div style="overflow-x:auto">{block.to_html(border=0, **_TABLE)}</div>')
    body = "".join(parts).replace("$", "<span>$</span>")  # A pair of them would be typeset.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def counted(number: int, noun: str) -> str:
    """Return a number with its noun.

    >>> counted(1, "link"), counted(1200, "link")
    ('1 link', '1,200 links')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Sequence[str]) -> str:
    """Return the items as a sentence lists them.

    >>> listed(["44", "17", "11"])
    '44, 17 and 11'
    """
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
