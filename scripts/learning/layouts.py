"""Two ways to hold the cells of a batch, which give the same results.

A GPU is fastest on whole boards. A processor is short of arithmetic, and gains twofold by
leaving out the stones.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn import functional

# The engine's 30 clusters, and two more that let one sum do three jobs: all the empty cells,
# which share the overview, and all the stones, whose message switches them off.
SLOTS = 32
EMPTY_SLOT = 30
# The neighbourhoods of this many cells fit a processor's cache.
CELLS_AT_ONCE = 512


class Layout(Protocol):
    """Cells are in whatever form the layout likes, and slots are (position, slot, channel)."""

    # For each position and cell, whether it is empty.
    empty: Tensor

    def stem(self, features: Tensor, matrix: Tensor) -> Tensor:
        """Applies `matrix` to the features of each empty cell's 3×3 neighbourhood."""

    def convolve(self, cells: Tensor, matrix: Tensor) -> Tensor:
        """The same for activations. Those of stones are zero, but the result for a stone is anything."""

    def add(self, cells: Tensor, change: Tensor) -> Tensor:
        """Adds `change` to the empty cells."""

    def pool(self, cells: Tensor) -> Tensor:
        """For each slot, the sum of the cells that it touches."""

    def deliver(self, cells: Tensor, messages: Tensor) -> Tensor:
        """Adds to each cell the messages of the slots that touch it."""

    def boards(self, cells: Tensor) -> Tensor:
        """As (position, cell, channel), with zero for stones."""


def unpacked(touches: Tensor) -> Tensor:
    """From four bytes for each position and cell to a flag for each slot."""
    bits = 1 << torch.arange(8, device=touches.device, dtype=torch.uint8)
    return (touches.unsqueeze(-1) & bits).clamp_(max=1).flatten(2)


def for_device(touches: Tensor, dtype: torch.dtype) -> Layout:
    flags = unpacked(touches)
    return WholeBoards(flags.to(dtype)) if touches.is_cuda else EmptyCells(flags)


class WholeBoards:
    def __init__(self, touches: Tensor) -> None:
        self.touches = touches
        self.mask = touches[:, :, EMPTY_SLOT, None].contiguous()
        self.empty = self.mask.squeeze(2) != 0
        self.side = math.isqrt(touches.shape[1])

    def stem(self, features: Tensor, matrix: Tensor) -> Tensor:
        return self.convolve(features.to(matrix.dtype), matrix) * self.mask

    def convolve(self, cells: Tensor, matrix: Tensor) -> Tensor:
        image = cells.unflatten(1, (self.side, self.side)).permute(0, 3, 1, 2)
        kernel = matrix.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        return functional.conv2d(image, kernel, padding=1).permute(0, 2, 3, 1).flatten(1, 2)

    def add(self, cells: Tensor, change: Tensor) -> Tensor:
        return torch.addcmul(cells, change, self.mask)

    def pool(self, cells: Tensor) -> Tensor:
        return self.touches.mT @ cells

    def deliver(self, cells: Tensor, messages: Tensor) -> Tensor:
        return torch.baddbmm(cells, self.touches, messages)

    def boards(self, cells: Tensor) -> Tensor:
        return cells


class Bags(NamedTuple):
    """Lists of rows, end to end, and where each starts."""

    rows: Tensor
    starts: Tensor

    @staticmethod
    def of(owners: Tensor, rows: Tensor, count: int) -> "Bags":
        lengths = owners.bincount(minlength=count)
        return Bags(rows[owners.argsort(stable=True)], lengths.cumsum(0) - lengths)

    def sums(self, source: Tensor) -> Tensor:
        return functional.embedding_bag(self.rows, source.detach().contiguous(), self.starts, mode="sum")


class Summation(torch.autograd.Function):
    """The gradient of sums over lists is sums over the inverse lists, which beats scattering."""

    @staticmethod
    def forward(context: Any, source: Tensor, bags: Bags, inverse: Bags) -> Tensor:
        context.inverse = inverse
        return bags.sums(source)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.inverse.sums(gradients[0]), None, None


def neighbourhoods(cells: Tensor, neighbours: Tensor) -> Iterator[Tensor]:
    """The rows of each cell's neighbours side by side, in parts. One past the last row is zeros."""
    padded = functional.pad(cells, (0, 0, 0, 1))
    for part in neighbours.split(9 * CELLS_AT_ONCE):
        yield padded.index_select(0, part).view(-1, 9 * cells.shape[1])


class Convolution(torch.autograd.Function):
    """Neighbours are mutual, so one gathering of the gradient serves both cells and matrix."""

    @staticmethod
    def forward(context: Any, cells: Tensor, matrix: Tensor, neighbours: Tensor) -> Tensor:
        context.save_for_backward(cells, matrix, neighbours)
        columns = matrix.T.contiguous()
        return torch.cat([around @ columns for around in neighbourhoods(cells, neighbours)])

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        cells, matrix, neighbours = context.saved_tensors
        mirrored = matrix.unflatten(1, (9, -1)).flip(1).transpose(0, 1).flatten(0, 1)
        of_cells, of_mirrored = [], torch.zeros_like(mirrored)
        for around, part in zip(neighbourhoods(gradients[0], neighbours), cells.split(CELLS_AT_ONCE), strict=True):
            of_cells.append(around @ mirrored)
            of_mirrored.addmm_(around.T, part)
        return torch.cat(of_cells), of_mirrored.unflatten(0, (9, -1)).flip(0).transpose(0, 1).flatten(1), None


class EmptyCells:
    def __init__(self, touches: Tensor) -> None:
        self.empty = touches[:, :, EMPTY_SLOT] != 0
        batch, area = self.empty.shape
        self.side = side = math.isqrt(area)
        positions, places = self.empty.nonzero(as_tuple=True)
        self.places, count = positions * area + places, len(places)

        # Each cell's neighbours, as places on boards with a rim.
        wide = side + 2
        centres = (positions * wide + places // side + 1) * wide + places % side + 1
        taps = torch.tensor([down * wide + right for down in (-1, 0, 1) for right in (-1, 0, 1)])
        self.around = (centres.unsqueeze(1) + taps).flatten()
        rows = torch.full((batch * wide * wide,), count).index_copy_(0, centres, torch.arange(count))
        self.neighbours = rows[self.around]

        cells, slots = touches.flatten(0, 1).index_select(0, self.places).nonzero(as_tuple=True)
        slots = positions[cells] * SLOTS + slots
        self.by_slot, self.by_cell = Bags.of(slots, cells, batch * SLOTS), Bags.of(cells, slots, count)

    def stem(self, features: Tensor, matrix: Tensor) -> Tensor:
        rimmed = functional.pad(features.unflatten(1, (self.side, self.side)), (0, 0, 1, 1, 1, 1))
        around = rimmed.to(matrix.dtype).flatten(0, 2).index_select(0, self.around)
        return around.view(-1, matrix.shape[1]) @ matrix.T

    def convolve(self, cells: Tensor, matrix: Tensor) -> Tensor:
        return apply(Convolution, cells, matrix, self.neighbours)

    def add(self, cells: Tensor, change: Tensor) -> Tensor:
        return cells + change

    def pool(self, cells: Tensor) -> Tensor:
        return apply(Summation, cells, self.by_slot, self.by_cell).view(-1, SLOTS, cells.shape[1])

    def deliver(self, cells: Tensor, messages: Tensor) -> Tensor:
        return cells + apply(Summation, messages.flatten(0, 1), self.by_cell, self.by_slot)

    def boards(self, cells: Tensor) -> Tensor:
        whole = cells.new_zeros(self.empty.numel(), cells.shape[1]).index_copy(0, self.places, cells)
        return whole.view(*self.empty.shape, -1)


def apply(function: Any, *arguments: object) -> Tensor:
    """PyTorch gives `Function.apply` no types."""
    result: Tensor = function.apply(*arguments)
    return result
