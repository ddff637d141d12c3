"""What every composer shares: its input and result, keys, problems, and what may be deleted."""
