"""Files to graphs, and results to files."""

from padic.io.network import column_names, read_network
from padic.io.reading import UnclearFile
from padic.io.results import export, to_bytes

__all__ = ["UnclearFile", "column_names", "export", "read_network", "to_bytes"]
