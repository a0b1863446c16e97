"""Errors that are the user's to put right, and writing that an interruption cannot spoil."""

from pathlib import Path


class UserError(Exception):
    """Its message is printed as it stands, without a traceback."""


def write_whole(path: Path, data: bytes) -> None:
    """Leaves `path` either as it was or complete."""
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(data)
    partial.replace(path)
