"""All that a run needs to go on exactly, apart from its latest games, and the file that holds it."""

import dataclasses
import io
import pickle
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from . import parameters
from .errors import UserError
from .native import library
from .optimiser import Optimiser
from .recipe import Leg
from .shape import Shape
from .weights import Weights

VERSION = 3
DAMAGE = (RuntimeError, OSError, EOFError, LookupError, TypeError, ValueError, pickle.PickleError, zipfile.BadZipFile)

Stored = dict[str, Any]


@dataclass
class Checkpoint:
    optimiser: Optimiser
    rounds: int = 0
    # One row for each round and size.
    history: list[dict[str, float]] = field(default_factory=list)


def new(leg: Leg, device: torch.device, start: Weights | None = None) -> Checkpoint:
    """A run with the weights `start`, or else random ones."""
    if start and start.shape.blocks > leg.blocks:
        raise UserError(f"the starting weights have {start.shape.blocks} blocks, and the recipe only {leg.blocks}")
    shape, seed = leg.shape, leg.seed
    first = parameters.reshaped(start.parameters, shape, seed) if start else parameters.initial(shape, seed)
    return Checkpoint(Optimiser(Weights(shape, first), device))


def save(path: Path, checkpoint: Checkpoint) -> None:
    write_tensors(path, {"version": VERSION, **place_of(checkpoint), **checkpoint.optimiser.state()})


def load(path: Path, shape: Shape, device: torch.device) -> Checkpoint:
    with read_tensors(path, VERSION) as stored:
        return restored(upgraded(stored, path), shape, device, path)


def upgraded(stored: Stored, path: Path) -> Stored:
    if stored["version"] == 1:
        state = {part: parameters.of_format_1(stored[part]) for part in ("weights", "momenta", "average")}
        state["momenta"]["overview"][-1] = 0
        return {**stored, **state, "shape": {"blocks": len(stored["weights"]["message"])}}
    if stored["version"] == 2:
        return without_teacher(stored, stored, path)
    return stored


def without_teacher(stored: Stored, network: Stored, path: Path) -> Stored:
    """From a file that has room for a second, wider network."""
    if stored["teacher"]:
        print(f"{path} has a teacher, and the run goes on without", file=sys.stderr)
    return {**stored, **network, "shape": {name: network["shape"][name] for name in ("blocks", "bits", "masks")}}


def place_of(checkpoint: Checkpoint) -> Stored:
    shape = dataclasses.asdict(checkpoint.optimiser.shape)
    return {"rounds": checkpoint.rounds, "history": checkpoint.history, "shape": shape}


def restored(stored: Stored, wanted: Shape, device: torch.device, path: Path) -> Checkpoint:
    """Whatever is not stored beside the average starts afresh."""
    if (shape := Shape(**stored["shape"])) != wanted:
        raise UserError(f"{path} has {shape}, and the recipe {wanted}: name another folder")
    optimiser = Optimiser(Weights(shape, stored["average"]), device)
    optimiser.restore({**optimiser.state(), **stored})
    return Checkpoint(optimiser, stored["rounds"], stored["history"])


def write_tensors(path: Path, contents: Stored) -> None:
    data = io.BytesIO()
    torch.save(contents, data)
    library.write_whole(path, data.getvalue())


@contextmanager
def read_tensors(path: Path, latest: int) -> Iterator[Stored]:
    """The contents of a file. What goes wrong while they are used is blamed on it too."""
    with path.open("rb") as file:
        try:
            # PyTorch writes checksums, and does not read them.
            if zipfile.ZipFile(file).testzip():
                raise zipfile.BadZipFile
            stored = torch.load(path, map_location="cpu", weights_only=True)
            if not 1 <= (version := stored["version"]) <= latest:
                raise UserError(f"{path} is another kind of file, or of format {version}, which is above {latest}")
            yield stored
        except DAMAGE as error:
            raise UserError(f"{path} is damaged, or is another kind of file") from error
