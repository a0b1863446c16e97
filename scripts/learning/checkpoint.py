"""All that a run needs to go on exactly, apart from its latest games, and the file that holds it."""

import dataclasses
import io
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from . import parameters
from .files import UserError, write_whole
from .optimiser import Optimiser
from .recipe import Recipe
from .run import Run
from .shape import Shape
from .weights import Weights

VERSION = 2


@dataclass
class Checkpoint:
    # The network that the bot gets.
    student: Optimiser
    teacher: Optimiser | None
    rounds: int = 0
    # One row for each round and size.
    history: list[dict[str, float]] = field(default_factory=list)


def new(recipe: Recipe, device: torch.device, start: Weights | None = None) -> Checkpoint:
    """A run with the weights `start`, or else random ones."""
    if start and start.shape.blocks > recipe.blocks:
        raise UserError(f"the starting weights have {start.shape.blocks} blocks, and the recipe only {recipe.blocks}")
    shape, seed = recipe.shape, recipe.seed
    first = parameters.reshaped(start.parameters, shape, seed) if start else parameters.initial(shape, seed)
    teacher = recipe.teacher and Optimiser(Weights(recipe.teacher, parameters.initial(recipe.teacher, seed)), device)
    return Checkpoint(Optimiser(Weights(shape, first), device), teacher)


def save(run: Run, checkpoint: Checkpoint) -> None:
    def stored(learner: Optimiser) -> dict[str, Any]:
        return {"shape": dataclasses.asdict(learner.shape), **learner.state()}

    run.folder.mkdir(parents=True, exist_ok=True)
    place = {"version": VERSION, "rounds": checkpoint.rounds, "history": checkpoint.history}
    teacher = checkpoint.teacher and stored(checkpoint.teacher)
    write_tensors(run.checkpoint, {**place, **stored(checkpoint.student), "teacher": teacher})


def load(run: Run, device: torch.device) -> Checkpoint:
    """A teacher that the file lacks starts from nothing."""
    checkpoint = new(run.recipe, device)
    with read_tensors(run.checkpoint, VERSION) as stored:
        if stored["version"] == 1:
            stored = of_version_1(stored)
        for learner, state in ((checkpoint.student, stored), (checkpoint.teacher, stored["teacher"])):
            if learner and state:
                require(learner.shape, Shape(**state["shape"]), run.checkpoint)
                learner.restore(state)
        checkpoint.rounds, checkpoint.history = stored["rounds"], stored["history"]
    return checkpoint


def of_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    state = {part: parameters.of_format_1(stored[part]) for part in ("weights", "momenta", "average")}
    state["momenta"]["overview"][-1] = 0
    return {**stored, **state, "shape": {"blocks": len(stored["weights"]["message"])}, "teacher": None}


def require(wanted: Shape, found: Shape, path: Path) -> None:
    if found != wanted:
        raise UserError(f"{path} has {found}, and the recipe {wanted}: name another folder")


def write_tensors(path: Path, contents: dict[str, Any]) -> None:
    data = io.BytesIO()
    torch.save(contents, data)
    write_whole(path, data.getvalue())


@contextmanager
def read_tensors(path: Path, latest: int) -> Iterator[dict[str, Any]]:
    """The contents of a file. What goes wrong while they are used is blamed on it too."""
    try:
        stored = torch.load(path, map_location="cpu", weights_only=True)
        if not 1 <= stored["version"] <= latest:
            raise UserError(f"{path} has format {stored['version']}, and this program reads up to {latest}")
        yield stored
    except (RuntimeError, OSError, EOFError, LookupError, TypeError, pickle.UnpicklingError) as error:
        raise UserError(f"{path} is damaged, or is not from a training run") from error
