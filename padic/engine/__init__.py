"""Random streams, union-find, snapshots and chunks over workers. It knows no model."""
