"""The cells of a batch as whole boards, on which a GPU is fastest, and what touches them."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from .native import library

# After the clusters' slots comes one for all the empty cells, which share the overview.
ALL_SLOTS = library.ALL_SLOTS
EMPTY_SLOT = library.CLUSTER_SLOTS


class Layout:
    """Cells are (position, cell, channel), with zero for stones, and slots are (position, slot, channel)."""

    def __init__(self, touches: Tensor, dtype: torch.dtype) -> None:
        """`touches` has four bytes for each position and cell, with a bit for each slot."""
        bits = 1 << torch.arange(8, device=touches.device, dtype=torch.uint8)
        self.touches = (touches.unsqueeze(-1) & bits).clamp_(max=1).flatten(2).to(dtype)
        self.mask = self.touches[:, :, EMPTY_SLOT, None].contiguous()
        self.empty = self.mask.squeeze(2) != 0
        self.side = math.isqrt(touches.shape[1])

    def convolve(self, cells: Tensor, matrix: Tensor) -> Tensor:
        """Applies `matrix` to each empty cell's 3×3 neighbourhood."""
        image = cells.to(matrix.dtype).unflatten(1, (self.side, self.side)).permute(0, 3, 1, 2)
        kernel = matrix.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        return functional.conv2d(image, kernel, padding=1).permute(0, 2, 3, 1).flatten(1, 2) * self.mask

    def by_side(self, start: Tensor, slots: Tensor, pair: Tensor) -> Tensor:
        """Adds to `start` each cluster times the mover's matrix or the waiter's, whose slots alternate."""
        both = torch.block_diag(*pair.unbind())
        return start + functional.linear(slots.reshape(len(slots), ALL_SLOTS // 2, -1), both).view_as(start)

    def pool(self, cells: Tensor) -> Tensor:
        """For each slot, the sum of the cells that it touches."""
        return self.touches.mT @ cells

    def deliver(self, messages: Tensor) -> Tensor:
        """For each empty cell, the sum of the messages of the slots that touch it."""
        return self.touches @ messages
