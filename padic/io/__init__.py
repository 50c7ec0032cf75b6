"""Files to graphs, and results to files."""

from padic.io.network import column_names, read_network

__all__ = ["column_names", "read_network"]
