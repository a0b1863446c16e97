"""Run from `scripts/` with `python -m unittest`."""
