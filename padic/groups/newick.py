"""Labels in Newick, the text format of phylogenetic trees."""

import re
from typing import Any


def newick_label(label: Any) -> str:
    """Quote all but the plainest text: bare underscores, for one, are read as blanks."""
    text = str(label)
    return text if re.fullmatch(r"[A-Za-z0-9.-]+", text) else "'" + text.replace("'", "''") + "'"
