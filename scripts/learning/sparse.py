"""The network of `network.py` as a program for `trainer/src/sparse/`, which is much faster on a processor."""

import functools
import math
from enum import IntEnum
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .native import library
from .network import READOUT, SWITCHED_OFF, Inputs, Outputs, apply
from .parameters import Parameters
from .shape import CHANNELS, TAPS, Shape, taps

# The kinds of row. The first three are also the tensors of the features.
BOARD, CLUSTER, GAME, EMPTY = range(4)
PRODUCT, SPREAD, ACTIVATE, NARROW = range(4)


class Links(IntEnum):
    """The lists of links in `wiring.rs`. The first two have one for each tap, and the next two for each side."""

    STEM = 0  # To an empty cell from any cell around it,
    NEIGHBOURS = STEM + TAPS  # and from an empty one.
    SIDES = NEIGHBOURS + TAPS  # From a cluster to itself,
    HOLDINGS = SIDES + 2  # and to its game, by its stones.
    POOL = HOLDINGS + 2  # From a liberty to its cluster,
    DELIVER = POOL + 1  # and back.
    AVERAGE = DELIVER + 1  # From an empty cell to its game,
    BROADCAST = AVERAGE + 1  # and back.
    GAMES = BROADCAST + 1  # From a game to itself.


class Program:
    """Steps that each add one numbered tensor to another, and for each weight of their matrices a parameter."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.kinds: list[int] = []
        self.steps: list[tuple[int, ...]] = []
        self.matrices: list[Tensor] = []
        # The parameters are numbered from 1, and 0 is for a weight of zero.
        sizes = [math.prod(stack) for stack in shape.stacks().values()]
        numbers = zip(shape.stacks().items(), torch.arange(1, 1 + sum(sizes)).split(sizes), strict=True)
        self.write({name: some.view(stack) for (name, stack), some in numbers})
        self.sources = torch.stack(self.matrices).flatten()

    def write(self, parameters: Parameters) -> None:
        cells = self.activate(self.convolve(self.new(EMPTY), Links.STEM, BOARD, parameters["stem"], range(TAPS)))
        clusters = self.activate(self.by_side(self.new(CLUSTER), CLUSTER, parameters["seed"]))
        for block, (first, second) in enumerate(parameters["convolution"]):
            clusters = self.update(clusters, cells, parameters["update"][block])
            messages = self.by_side(self.new(CLUSTER), clusters, parameters["message"][block])
            overview = self.join(self.whole(clusters, cells), parameters["overview"][block])
            heard = self.spread(self.spread(self.new(EMPTY), Links.DELIVER, messages), Links.BROADCAST, overview)
            hidden = self.layer(heard, cells, first, self.shape.masks[0])
            kept = self.spread(self.new(EMPTY), Links.NEIGHBOURS + TAPS // 2, cells)
            cells = self.layer(kept, hidden, second, self.shape.masks[1])
        whole = self.whole(self.update(clusters, cells, parameters["update"][-1]), cells)
        summary = self.activate(self.join(whole, parameters["overview"][-1]))
        readouts = [*parameters["cluster_value"], parameters["cell_value"], parameters["summary_value"]]
        self.join([*whole[:-1], summary], torch.cat(readouts, 1))
        heads = torch.cat([parameters["policy"], parameters["fate"]])
        self.product(self.new(EMPTY), Links.NEIGHBOURS + TAPS // 2, cells, heads)

    def update(self, clusters: int, cells: int, matrices: Tensor) -> int:
        (keep, gather), sums = matrices.chunk(2, -1), self.new(CLUSTER)
        for side in range(2):
            self.spread(sums, Links.SIDES + side, clusters)
        heard = self.spread(self.new(CLUSTER), Links.POOL, cells)
        return self.activate(self.by_side(self.by_side(sums, clusters, keep), heard, gather))

    def whole(self, clusters: int, cells: int) -> list[int]:
        held = [self.spread(self.new(GAME), Links.HOLDINGS + side, clusters) for side in range(2)]
        return [*held, self.spread(self.new(GAME), Links.AVERAGE, cells), GAME]

    def join(self, parts: list[int], matrix: Tensor) -> int:
        sums = self.new(GAME)
        for part, columns in zip(parts, matrix.split(CHANNELS, 1), strict=True):
            self.product(sums, Links.GAMES, part, columns)
        return sums

    def layer(self, sums: int, cells: int, matrix: Tensor, mask: int) -> int:
        read = self.step(NARROW, cells, self.new(EMPTY)) if self.shape.bits == 8 else cells
        return self.activate(self.convolve(sums, Links.NEIGHBOURS, read, matrix, taps(mask)))

    def convolve(self, sums: int, links: int, cells: int, matrix: Tensor, some: range | list[int]) -> int:
        for tap in some:
            self.product(sums, links + tap, cells, matrix.chunk(TAPS, 1)[tap])
        return sums

    def by_side(self, sums: int, clusters: int, pair: Tensor) -> int:
        for side, matrix in enumerate(pair):
            self.product(sums, Links.SIDES + side, clusters, matrix)
        return sums

    def product(self, sums: int, links: int, source: int, matrix: Tensor) -> int:
        outputs, inputs = matrix.shape
        self.matrices.append(functional.pad(matrix.T, (0, CHANNELS - outputs, 0, CHANNELS - inputs)))
        return self.step(PRODUCT, source, sums, links, len(self.matrices) - 1, inputs)

    def spread(self, sums: int, links: int, source: int) -> int:
        return self.step(SPREAD, source, sums, links)

    def activate(self, sums: int) -> int:
        return self.step(ACTIVATE, sums, self.new(self.kinds[sums - EMPTY]))

    def step(self, operation: int, source: int, target: int, links: int = 0, matrix: int = 0, width: int = 0) -> int:
        self.steps.append((operation, source, target, links, matrix, width))
        return target

    def new(self, kind: int) -> int:
        self.kinds.append(kind)
        return EMPTY + len(self.kinds) - 1


program_for = functools.cache(Program)


class Pass(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, program: Program, weights: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        count, area, _ = inputs.cells.shape
        arrays = (weights.detach().numpy(), inputs.rows.numpy())
        context.done = library.Pass(math.isqrt(area), program.kinds, program.steps, *arrays, program.shape.bits == 8)
        context.weights = len(weights)
        values, cells = torch.zeros(count), torch.tensor([SWITCHED_OFF, 0]).repeat(count, area, 1)
        context.done.read(values.numpy(), cells.numpy())
        return values, cells

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor, None]:
        of_weights = torch.empty(context.weights)
        context.done.differentiate(*(part.contiguous().numpy() for part in gradients), of_weights.numpy())
        return None, of_weights, None


def predict(shape: Shape, parameters: Parameters, inputs: Inputs) -> Outputs:
    """It needs 32-bit floats on the processor."""
    program = program_for(shape)
    numbered = torch.cat([torch.zeros(1), *(parameters[name].flatten() for name in shape.stacks())])
    values, cells = apply(Pass, program, numbered.index_select(0, program.sources), inputs)
    return Outputs(inputs.settled + READOUT * values, *cells.unbind(2))
