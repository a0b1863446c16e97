"""The `trainer` crate, which plays the games and writes the batches, as Python objects."""

import ctypes
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from . import layouts, network, shape
from .files import UserError
from .native import Receiver, Rules, library
from .recipe import Recipe


def as_tensor(data: bytes) -> Tensor:
    return torch.from_numpy(np.frombuffer(data, np.uint8).copy())


def host_tensor(rows: int, length: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    """Memory that the crate can write, and that reaches `device` quickly."""
    return torch.zeros(rows, length, dtype=dtype, pin_memory=device.type == "cuda")


def input_rows(rows: int, side: int, device: torch.device) -> Tensor:
    return host_tensor(rows, library().row_length(side), torch.uint8, device)


def unpack(rows: Tensor, side: int) -> network.Inputs:
    """Takes apart what `trainer/src/row.rs` put together."""
    area, slots = side * side, layouts.ALL_SLOTS
    lengths = [area * shape.CELL_FEATURES, area * slots // 8, slots * shape.CLUSTER_FEATURES, slots]
    cells, touches, clusters, stones, rest = rows.split([*lengths, rows.shape[1] - sum(lengths)], 1)
    return network.Inputs(
        rows=rows,
        cells=cells.unflatten(1, (area, -1)),
        touches=touches.unflatten(1, (area, -1)),
        clusters=clusters,
        stones=stones,
        context=rest[:, : shape.CONTEXT_FEATURES],
        settled=rest[:, -4:].view(torch.float32).squeeze(1),
    )


def check(cause: bytes | None) -> None:
    if cause:
        raise UserError(cause.decode())


def play(recipe: Recipe, side: int, numbers: Sequence[int], seed: int, weights: bytes, earlier: bytes = b"") -> bytes:
    """The file of these games. Some may go over those of an `earlier` file again."""
    rules, files = Rules(*(getattr(recipe, name) for name in Rules.SHARES + Rules.COUNTS)), []
    receive = Receiver(lambda *memory: files.append(ctypes.string_at(*memory)))
    listed = torch.tensor(numbers, dtype=torch.int32)
    check(library().games_play(side, listed, seed, rules, as_tensor(weights), as_tensor(earlier), receive))
    return files[0]


def margins(games: bytes) -> list[float]:
    """The mean margin over each style of shallow player, and then over each server."""
    found = torch.zeros(shape.SHALLOW_STYLES + shape.SERVER_STYLES)
    check(library().games_margins(as_tensor(games), found))
    return found.tolist()


def review(games: bytes, count: int, side: int, weights: bytes) -> tuple[network.Inputs, Tensor]:
    """Every position of `count` games, with the engine's value and logits."""
    rows = input_rows(count * side * side, side, torch.device("cpu"))
    answers = torch.zeros(len(rows), 1 + side * side)
    check(library().games_review(as_tensor(games), as_tensor(weights), rows, answers))
    return unpack(rows, side), answers


class Dataset:
    """The games of one size in some files."""

    def __init__(self, side: int, paths: Sequence[Path]) -> None:
        self.handle = library().dataset_new(side)
        weakref.finalize(self, library().dataset_free, self.handle)
        for path in paths:
            if cause := library().dataset_add(self.handle, as_tensor(path.read_bytes())):
                raise UserError(f"cannot read {path}: {cause.decode()}")

    def sample(self, validation: bool, seed: int, inputs: Tensor, targets: Tensor) -> None:
        check(library().dataset_sample(self.handle, validation, seed, inputs, targets))
