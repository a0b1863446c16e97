"""Two ways to hold the cells of a batch, which give the same results.

A GPU is fastest on whole boards. A processor is short of arithmetic, and gains by leaving out
the stones, in kernels that have the engine's width.
"""

import math
from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional

from .native import constant
from .shape import CHANNELS, TAPS
from .sparse import BACKWARD, FORWARD, Links, Wiring

# After the clusters' slots comes one for all the empty cells, which share the overview.
ALL_SLOTS = constant("ALL_SLOTS")
EMPTY_SLOT = constant("CLUSTER_SLOTS")


class Layout(Protocol):
    """Cells are in whatever form the layout likes, and slots are (position, slot, channel)."""

    # For each position and cell, whether it is empty.
    empty: Tensor

    def stem(self, features: Tensor, matrix: Tensor) -> Tensor:
        """Applies `matrix` to the features of each empty cell's 3×3 neighbourhood."""

    def convolve(self, start: Tensor, cells: Tensor, matrix: Tensor) -> Tensor:
        """The same for activations, which are zero for stones. The result is added to `start`."""

    def by_side(self, start: Tensor, slots: Tensor, pair: Tensor) -> Tensor:
        """Adds to `start` each cluster times the mover's matrix or the waiter's. Other slots get anything."""

    def pool(self, cells: Tensor) -> Tensor:
        """For each slot, the sum of the cells that it touches."""

    def deliver(self, messages: Tensor) -> Tensor:
        """For each empty cell, the sum of the messages of the slots that touch it. Stones get zero."""

    def boards(self, cells: Tensor) -> Tensor:
        """As (position, cell, channel), with zero for stones."""


def for_device(touches: Tensor, dtype: torch.dtype, channels: int) -> Layout:
    """`touches` has four bytes for each position and cell, with a bit for each slot."""
    is_sparse = touches.is_cpu and dtype == torch.float32 and channels == CHANNELS
    return EmptyCells(touches) if is_sparse else WholeBoards(touches, dtype)


class WholeBoards:
    def __init__(self, touches: Tensor, dtype: torch.dtype) -> None:
        bits = 1 << torch.arange(8, device=touches.device, dtype=torch.uint8)
        self.touches = (touches.unsqueeze(-1) & bits).clamp_(max=1).flatten(2).to(dtype)
        self.mask = self.touches[:, :, EMPTY_SLOT, None].contiguous()
        self.empty = self.mask.squeeze(2) != 0
        self.side = math.isqrt(touches.shape[1])

    def stem(self, features: Tensor, matrix: Tensor) -> Tensor:
        image = features.to(matrix.dtype).unflatten(1, (self.side, self.side)).permute(0, 3, 1, 2)
        kernel = matrix.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        return functional.conv2d(image, kernel, padding=1).permute(0, 2, 3, 1).flatten(1, 2) * self.mask

    def convolve(self, start: Tensor, cells: Tensor, matrix: Tensor) -> Tensor:
        return start + self.stem(cells, matrix)

    def by_side(self, start: Tensor, slots: Tensor, pair: Tensor) -> Tensor:
        # The mover's slots and the waiter's alternate.
        both = torch.block_diag(*pair.unbind())
        return start + functional.linear(slots.reshape(len(slots), ALL_SLOTS // 2, -1), both).view_as(start)

    def pool(self, cells: Tensor) -> Tensor:
        return self.touches.mT @ cells

    def deliver(self, messages: Tensor) -> Tensor:
        return self.touches @ messages

    def boards(self, cells: Tensor) -> Tensor:
        return cells


class EmptyCells:
    """A row for each empty cell."""

    def __init__(self, touches: Tensor) -> None:
        slot_bits = touches.contiguous().view(torch.int32).squeeze(2)
        self.empty = slot_bits & 1 << EMPTY_SLOT != 0
        self.places = self.empty.flatten().nonzero().squeeze(1)
        self.wiring = Wiring(math.isqrt(touches.shape[1]), slot_bits)

    def stem(self, features: Tensor, matrix: Tensor) -> Tensor:
        start = torch.zeros(()).expand(len(self.places), len(matrix))
        return self.wiring.product(Links.STEM, start, features.float(), by_tap(matrix))

    def convolve(self, start: Tensor, cells: Tensor, matrix: Tensor) -> Tensor:
        return self.wiring.product(Links.NEIGHBOURS, start, cells, by_tap(matrix))

    def by_side(self, start: Tensor, slots: Tensor, pair: Tensor) -> Tensor:
        return self.wiring.product(Links.SIDES, start, slots, pair)

    def pool(self, cells: Tensor) -> Tensor:
        return self.wiring.spread(BACKWARD, cells, (len(self.empty), ALL_SLOTS, cells.shape[1]))

    def deliver(self, messages: Tensor) -> Tensor:
        return self.wiring.spread(FORWARD, messages, (len(self.places), messages.shape[2]))

    def boards(self, cells: Tensor) -> Tensor:
        whole = cells.new_zeros(self.empty.numel(), cells.shape[1]).index_copy(0, self.places, cells)
        return whole.view(*self.empty.shape, -1)


def by_tap(matrix: Tensor) -> Tensor:
    return torch.unflatten(matrix, 1, (TAPS, -1)).transpose(0, 1)
