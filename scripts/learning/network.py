"""The network that `src/eval/` runs in integers. `docs/network.md` describes it."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from . import layouts
from .layouts import EMPTY_SLOT, SLOTS, Layout

CHANNELS = 32
CELL_FEATURES = 16
CLUSTER_FEATURES = 8
CONTEXT_FEATURES = 10
FEATURE_ONE = 64
SWITCHED_OFF = -1e4
# A cluster takes in this part of the sum over its liberties.
POOLING = 1 / 16
# The value is this part of the sum of the readouts.
READOUT = 1 / 4

Parameters = Mapping[str, Tensor]


class Inputs(NamedTuple):
    """A batch of positions of one size, as `trainer/src/row.rs` writes it."""

    cells: Tensor
    touches: Tensor
    clusters: Tensor
    stones: Tensor
    context: Tensor
    settled: Tensor


class Outputs(NamedTuple):
    """For the side to move: its normalised margin, and for each cell a logit and a fate."""

    value: Tensor
    logits: Tensor
    fates: Tensor


def shapes(blocks: int) -> dict[str, tuple[int, ...]]:
    """The stacks of matrices, in the order of a weights file. Each ends in outputs, inputs.

    A stack of two has the mover's matrix and then the waiter's. There are no biases, as the
    features include constants.
    """
    return {
        "stem": (CHANNELS, 9 * CELL_FEATURES),
        "seed": (2, CHANNELS, CLUSTER_FEATURES),
        "update": (blocks + 1, 2, CHANNELS, 2 * CHANNELS),
        "message": (blocks, 2, CHANNELS, CHANNELS),
        "overview": (blocks, CHANNELS, 3 * CHANNELS + CONTEXT_FEATURES),
        "convolution": (blocks, 2, CHANNELS, 9 * CHANNELS),
        "cluster_value": (2, 1, CHANNELS),
        "cell_value": (1, CHANNELS),
        "policy": (1, CHANNELS),
        "fate": (1, CHANNELS),
    }


def initial(blocks: int, seed: int) -> dict[str, Tensor]:
    """Random weights, small where they add to a stream, so that each block starts near idle."""
    generator = torch.Generator().manual_seed(seed)
    gains = {"stem": 2.0, "seed": 1.0, "convolution": 0.8, "update": 0.4, "message": 0.4}
    return {
        name: torch.randn(shape, generator=generator) * gains.get(name, 0.2) / shape[-1] ** 0.5
        for name, shape in shapes(blocks).items()
    }


def by_side(pair: Tensor) -> Tensor:
    """One matrix for a pair of neighbouring slots, the mover's cluster and then the waiter's."""
    own, other = pair.unbind(-3)
    zero = torch.zeros_like(own)
    return torch.cat([torch.cat([own, zero], -1), torch.cat([zero, other], -1)], -2)


class Network:
    """The parameters in the type and the arrangement in which they are multiplied."""

    def __init__(self, parameters: Parameters, dtype: torch.dtype) -> None:
        low = {name: tensor.to(dtype) for name, tensor in parameters.items()}
        self.dtype = dtype
        self.stem = low["stem"] / FEATURE_ONE
        self.seed = by_side(low["seed"]) / FEATURE_ONE
        keep, gather = low["update"].chunk(2, -1)
        self.updates = list(zip(by_side(keep), by_side(gather * POOLING), strict=True))
        self.messages = by_side(low["message"]).unbind()
        self.overviews = low["overview"].unbind()
        self.convolutions = low["convolution"].flatten(0, 1).unbind()
        # Eight rows suit the GPU better than three.
        heads = torch.cat([low["cell_value"], low["policy"], low["fate"]])
        self.cell_heads = functional.pad(heads, (0, 0, 0, 5))
        self.cluster_value = parameters["cluster_value"].flatten(0, 1)

    def __call__(self, inputs: Inputs, layout: Layout | None = None) -> Outputs:
        layout = layout or layouts.for_device(inputs.touches, self.dtype)
        batch, area = layout.empty.shape
        half = (area + 1) // 2
        shares = inputs.stones.view(batch, -1, 2, 1).float() / half
        low_shares = shares.to(self.dtype)
        context = inputs.context.to(self.dtype) / FEATURE_ONE

        cells = layout.stem(inputs.cells, self.stem).relu_()
        clusters = inputs.clusters.view(batch, SLOTS // 2, -1).to(self.dtype)
        clusters = functional.linear(clusters, self.seed).relu_()
        for block, overview in enumerate(self.overviews):
            pooled = layout.pool(cells)
            clusters = self.update(block, clusters, pooled)
            armies = (clusters.unflatten(2, (2, -1)) * low_shares).sum(1).flatten(1)
            whole = torch.cat([armies, pooled[:, EMPTY_SLOT] / half, context], 1)
            messages = functional.linear(clusters, self.messages[block]).view(batch, SLOTS, -1)
            shared = functional.linear(whole, overview).unsqueeze(1)
            off = torch.full_like(shared, SWITCHED_OFF)
            messages = torch.cat([messages[:, :EMPTY_SLOT], shared, off], 1)
            hidden = layout.convolve(cells, self.convolutions[2 * block])
            hidden = layout.deliver(hidden, messages).relu_()
            change = layout.convolve(hidden, self.convolutions[2 * block + 1])
            cells = layout.add(cells, change).relu_()
        clusters = self.update(-1, clusters, layout.pool(cells))

        worths, logits, fates = layout.boards(functional.linear(cells, self.cell_heads))[..., :3].float().unbind(2)
        held = (clusters.unflatten(2, (2, -1)).float() * shares * self.cluster_value).sum((1, 2, 3))
        value = inputs.settled + READOUT * (held + worths.sum(1) / half)
        return Outputs(value, logits.where(layout.empty, SWITCHED_OFF), fates)

    def update(self, block: int, clusters: Tensor, pooled: Tensor) -> Tensor:
        """Each cluster, once it has heard from its liberties."""
        keep, gather = self.updates[block]
        flat = clusters.flatten(0, 1)
        flat = flat.addmm(flat, keep.T).addmm(pooled.view_as(flat), gather.T)
        return flat.relu_().view_as(clusters)
