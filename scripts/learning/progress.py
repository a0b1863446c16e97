"""A run's weights and place in a file that is small enough to commit, so that any machine can go on with it.

It has no momenta and no games, which the next rounds make good.
"""

import dataclasses
from pathlib import Path
from typing import Any

import torch

from . import checkpoint as checkpoints
from .checkpoint import Checkpoint
from .optimiser import Optimiser
from .recipe import Recipe

VERSION = 1


def save(path: Path, checkpoint: Checkpoint) -> None:
    def stored(learner: Optimiser) -> dict[str, Any]:
        halves = {name: tensor.half().cpu() for name, tensor in learner.average.items()}
        return {"shape": dataclasses.asdict(learner.shape), "average": halves}

    path.parent.mkdir(parents=True, exist_ok=True)
    place = {"version": VERSION, "rounds": checkpoint.rounds, "history": checkpoint.history}
    teacher = checkpoint.teacher and stored(checkpoint.teacher)
    checkpoints.write_tensors(path, {**place, "student": stored(checkpoint.student), "teacher": teacher})


def load(path: Path, recipe: Recipe, device: torch.device) -> Checkpoint | None:
    """A run that has not begun has no file."""
    if not path.exists():
        return None
    with checkpoints.read_tensors(path, VERSION) as stored:
        return checkpoints.restored(stored, recipe, device, path)
