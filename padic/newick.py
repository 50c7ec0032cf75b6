"""Labels as text, and trees as nested text, such as the Newick format of phylogenetics."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")  # Half of a character, which no encoding can write.


def label_texts(labels: Iterable[Any]) -> list[str]:
    """Return the labels as text, or refuse those that a file could not hold or tell apart."""
    texts = list(map(str, labels))
    if len(set(texts)) < len(texts):
        raise ValueError("two vertices have the same label as text, such as 1 and '1'; rename one")
    check_writable("".join(texts))
    return texts


def check_writable(text: str) -> None:
    """Refuse text that cannot be encoded."""
    if found := _SURROGATE.search(text):
        raise ValueError(
            f"a file cannot hold {found[0]!r}, which is half of a character; the text was decoded "
            "wrongly, so read it again in its own encoding, or remove that character"
        )


def newick_names(labels: Iterable[Any]) -> list[str]:
    """Quote all but the plainest text: bare underscores, for one, are read as blanks."""
    is_plain = re.compile("[A-Za-z0-9.-]+").fullmatch
    return [x if is_plain(x) else "'" + x.replace("'", "''") + "'" for x in label_texts(labels)]


def nested_text(
    children: Sequence[Sequence[int]], names: Sequence[str], name_first: bool = False
) -> str:
    """Write the tree under node 0, however deep. Newick puts a name after its node's brackets.

    >>> nested_text([[1, 2], [], []], ["root", "a", "b"])
    '(a,b)root'
    """
    pieces: list[str] = []
    stack: list[int | str] = [0]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif not children[node]:
            pieces.append(names[node])
        else:
            pieces.append(f"{names[node]}(" if name_first else "(")
            stack.append(")" if name_first else f"){names[node]}")
            for child in reversed(children[node]):
                stack += child, ","
            stack.pop()  # The first child has no comma before it.
    return "".join(pieces)
