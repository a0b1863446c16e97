"""A run's weights and place in a file that is small enough to commit, so that any machine can go on with it.

It has no momenta and no games, which the next rounds make good.
"""

from pathlib import Path

import torch

from . import checkpoint as checkpoints
from .checkpoint import Checkpoint, Stored
from .shape import Shape

VERSION = 2


def save(path: Path, checkpoint: Checkpoint) -> None:
    halves = {name: tensor.half().cpu() for name, tensor in checkpoint.optimiser.average.items()}
    checkpoints.write_tensors(path, {"version": VERSION, **checkpoints.place_of(checkpoint), "halves": halves})


def load(path: Path, shape: Shape, device: torch.device) -> Checkpoint | None:
    """A run has no file before it begins, or after it ends."""
    if not path.exists():
        return None
    with checkpoints.read_tensors(path, VERSION) as stored:
        stored = upgraded(stored, path)
        return checkpoints.restored({**stored, "average": stored["halves"]}, shape, device, path)


def upgraded(stored: Stored, path: Path) -> Stored:
    if stored["version"] == 1:
        return {**checkpoints.without_teacher(stored, stored["student"], path), "halves": stored["student"]["average"]}
    return stored
