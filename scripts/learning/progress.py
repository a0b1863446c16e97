"""A run's weights and place in a file that is small enough to commit, so that any machine can go on with it.

It has no momenta and no games, which a round or two make good.
"""

import dataclasses
from pathlib import Path
from typing import Any

import torch

from . import checkpoint as checkpoints
from .checkpoint import Checkpoint
from .optimiser import Optimiser
from .recipe import Recipe
from .shape import Shape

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
    checkpoint = checkpoints.new(recipe, device)
    with checkpoints.read_tensors(path, VERSION) as stored:
        for learner, state in ((checkpoint.student, stored["student"]), (checkpoint.teacher, stored["teacher"])):
            if learner and state:
                checkpoints.require(learner.shape, Shape(**state["shape"]), path)
                learner.restore({"weights": state["average"], "momenta": learner.momenta, "average": state["average"]})
        checkpoint.rounds, checkpoint.history = stored["rounds"], stored["history"]
    return checkpoint
