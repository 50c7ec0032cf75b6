"""One file per random graph model."""
