"""The rows of positions that the `trainer` crate writes, as tensors."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from . import layouts, network, shape
from .errors import UserError
from .native import library


def host_tensor(rows: int, length: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    """Memory that the crate can write, and that reaches `device` quickly."""
    return torch.zeros(rows, length, dtype=dtype, pin_memory=device.type == "cuda")


def input_rows(rows: int, side: int, device: torch.device) -> Tensor:
    return host_tensor(rows, library.row_length(side), torch.uint8, device)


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


def review(games: bytes, count: int, side: int, weights: bytes) -> tuple[network.Inputs, Tensor]:
    """Every position of `count` games, with the engine's value and logits."""
    rows = input_rows(count * side * side, side, torch.device("cpu"))
    answers = torch.zeros(len(rows), 1 + side * side)
    library.review(games, weights, rows.numpy(), answers.numpy())
    return unpack(rows, side), answers


def dataset(side: int, paths: Sequence[Path]) -> library.Dataset:
    """The games of one size in some files."""
    games = library.Dataset(side)
    for path in paths:
        try:
            games.add(path.read_bytes())
        except ValueError as error:
            raise UserError(f"cannot read {path}: {error}") from None
    return games
