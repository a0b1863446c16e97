"""The stages of `scripts/learn`."""
