"""All that a run needs to go on exactly, apart from its latest games, and the file that holds it."""

import dataclasses
import io
import pickle
import zipfile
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
DAMAGE = (RuntimeError, OSError, EOFError, LookupError, TypeError, ValueError, pickle.PickleError, zipfile.BadZipFile)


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
    larger = recipe.teacher
    teacher = Optimiser(Weights(larger, parameters.initial(larger, seed)), device) if larger else None
    return Checkpoint(Optimiser(Weights(shape, first), device), teacher)


def save(run: Run, checkpoint: Checkpoint) -> None:
    def stored(learner: Optimiser) -> dict[str, Any]:
        return {"shape": dataclasses.asdict(learner.shape), **learner.state()}

    run.folder.mkdir(parents=True, exist_ok=True)
    place = {"version": VERSION, "rounds": checkpoint.rounds, "history": checkpoint.history}
    teacher = checkpoint.teacher and stored(checkpoint.teacher)
    write_tensors(run.checkpoint, {**place, **stored(checkpoint.student), "teacher": teacher})


def load(run: Run, device: torch.device) -> Checkpoint:
    with read_tensors(run.checkpoint, VERSION) as stored:
        if stored["version"] == 1:
            stored = of_version_1(stored)
        return restored({**stored, "student": stored}, run.recipe, device, run.checkpoint)


def restored(stored: dict[str, Any], recipe: Recipe, device: torch.device, path: Path) -> Checkpoint:
    """A teacher that the file lacks starts from nothing, and one that the recipe lacks is kept as it is."""

    def learner(state: dict[str, Any], wanted: Shape | None) -> Optimiser:
        shape = Shape(**state["shape"])
        if wanted and shape != wanted:
            raise UserError(f"{path} has {shape}, and the recipe {wanted}: name another folder")
        found = Optimiser(Weights(shape, state["average"]), device)
        found.restore({**found.state(), **state})
        return found

    teacher = learner(stored["teacher"], recipe.teacher) if stored["teacher"] else new(recipe, device).teacher
    return Checkpoint(learner(stored["student"], recipe.shape), teacher, stored["rounds"], stored["history"])


def of_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    state = {part: parameters.of_format_1(stored[part]) for part in ("weights", "momenta", "average")}
    state["momenta"]["overview"][-1] = 0
    return {**stored, **state, "shape": {"blocks": len(stored["weights"]["message"])}, "teacher": None}


def write_tensors(path: Path, contents: dict[str, Any]) -> None:
    data = io.BytesIO()
    torch.save(contents, data)
    write_whole(path, data.getvalue())


@contextmanager
def read_tensors(path: Path, latest: int) -> Iterator[dict[str, Any]]:
    """The contents of a file. What goes wrong while they are used is blamed on it too."""
    try:
        # PyTorch writes checksums, and does not read them.
        with zipfile.ZipFile(path) as archive:
            if archive.testzip():
                raise zipfile.BadZipFile
        stored = torch.load(path, map_location="cpu", weights_only=True)
        if not 1 <= stored["version"] <= latest:
            raise UserError(
                f"{path} is another kind of file, or of format {stored['version']}, which is above {latest}"
            )
        yield stored
    except DAMAGE as error:
        raise UserError(f"{path} is damaged, or is not from a training run") from error
