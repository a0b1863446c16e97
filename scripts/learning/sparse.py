"""The operations of `trainer/src/sparse/`, with their gradients. Their tensors are 32-bit floats."""

import weakref
from enum import IntEnum
from typing import Any

import torch
from torch import Tensor

from .native import library

FORWARD, BACKWARD = range(2)


class Links(IntEnum):
    STEM = 0
    NEIGHBOURS = 1
    SIDES = 2


class Wiring:
    """What is linked to what in a batch."""

    def __init__(self, side: int, slot_bits: Tensor) -> None:
        self.handle = library().wiring_new(side, slot_bits)
        weakref.finalize(self, library().wiring_free, self.handle)

    def product(self, links: Links, start: Tensor, inputs: Tensor, stack: Tensor) -> Tensor:
        """`start`, plus for each link a row of `inputs` times its matrix. `stack` is (matrix, output, input)."""
        return apply(Product, self, links, start, inputs.contiguous(), stack)

    def spread(self, way: int, inputs: Tensor, shape: tuple[int, ...]) -> Tensor:
        """For each cell the sum of the slots that touch it, or backward for each slot that of its cells."""
        return apply(Spread, self, way, inputs, shape)


class Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, wiring: Wiring, links: Links, start: Tensor, inputs: Tensor, stack: Tensor) -> Tensor:
        context.wiring, context.links = wiring, links
        context.save_for_backward(inputs, stack)
        sums = start.clone(memory_format=torch.contiguous_format)
        library().wiring_multiply(wiring.handle, links, FORWARD, stack.mT.contiguous(), inputs, sums)
        return sums

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (inputs, stack), of_sums = context.saved_tensors, gradients[0].contiguous()
        handle, links = context.wiring.handle, context.links
        of_inputs, of_stack = None, torch.zeros(stack.mT.shape)
        library().wiring_correlate(handle, links, inputs, of_sums, of_stack)
        # Features need no gradient, and all other inputs are as wide as the sums.
        if context.needs_input_grad[3]:
            of_inputs = torch.zeros_like(inputs)
            library().wiring_multiply(handle, links, BACKWARD, stack.contiguous(), of_sums, of_inputs)
        return None, None, of_sums, of_inputs, of_stack.mT


class Spread(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, wiring: Wiring, way: int, inputs: Tensor, shape: tuple[int, ...]) -> Tensor:
        context.reverse = wiring, BACKWARD - way, inputs.shape
        sums = torch.zeros(shape)
        library().wiring_spread(wiring.handle, way, inputs.contiguous(), sums)
        return sums

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        wiring, way, shape = context.reverse
        return None, None, wiring.spread(way, gradients[0], shape), None


def apply(function: Any, *arguments: object) -> Tensor:
    """PyTorch gives `Function.apply` no types."""
    result: Tensor = function.apply(*arguments)
    return result
