"""Our server beside the floor: `uv run python -m bench`. docs/performance.md has the method."""
