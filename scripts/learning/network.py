"""The network that `src/eval/` runs in integers. `docs/network.md` describes it."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .layouts import ALL_SLOTS, EMPTY_SLOT, Layout
from .native import library
from .parameters import FORMAT_1_CONTEXT, Parameters
from .shape import CHANNELS, MASKS, SHALLOW_STYLES, TAPS, Shape, taps

FEATURE_ONE = library.FEATURE_ONE
POOLING = 0.5**library.POOLING_BITS
READOUT = 0.5**library.READOUT_BITS
# An 8-bit convolution reads this many steps for an activation of 1, and no more than the most.
NARROW_ONE, NARROW_MOST = 1 << library.ACTIVATION_BITS - library.NARROWING_BITS, torch.iinfo(torch.int8).max
SWITCHED_OFF = -1e4


class Inputs(NamedTuple):
    """A batch of positions of one size, as `trainer/src/row.rs` writes it, and its fields."""

    rows: Tensor
    cells: Tensor
    touches: Tensor
    clusters: Tensor
    stones: Tensor
    context: Tensor
    settled: Tensor

    def is_self_play(self) -> Tensor:
        return self.context[:, FORMAT_1_CONTEXT - 2 * SHALLOW_STYLES :].amax(1) == 0


class Outputs(NamedTuple):
    """For the side to move: its normalised margin, and for each cell a logit and a fate."""

    value: Tensor
    logits: Tensor
    fates: Tensor


def apply(function: Any, *arguments: object) -> Any:
    """PyTorch gives `Function.apply` no types."""
    return function.apply(*arguments)


class Narrowed(torch.autograd.Function):
    """Activations as an 8-bit convolution reads them. The gradient passes straight through the rounding."""

    @staticmethod
    def forward(context: Any, activations: Tensor) -> Tensor:
        context.save_for_backward(activations)
        return (activations * NARROW_ONE).add_(0.5).floor_().clamp_(max=NARROW_MOST).div_(NARROW_ONE)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> Tensor:
        (activations,) = context.saved_tensors
        return gradients[0].where(activations < NARROW_MOST / NARROW_ONE, 0)


class Network:
    """The parameters in the type and the arrangement in which they are multiplied."""

    def __init__(self, shape: Shape, parameters: Parameters, dtype: torch.dtype) -> None:
        low = {name: tensor.to(dtype) for name, tensor in parameters.items()}
        self.shape, self.dtype = shape, dtype
        self.stem = low["stem"] / FEATURE_ONE
        self.seed = low["seed"] / FEATURE_ONE
        self.updates = list(zip(*low["update"].chunk(2, -1), strict=True))
        self.messages = low["message"].unbind()
        *self.overviews, self.summary = low["overview"].unbind()
        self.convolutions = low["convolution"].flatten(0, 1).unbind()
        # Eight rows suit the GPU better than three.
        heads = torch.cat([low["cell_value"], low["policy"], low["fate"]])
        self.cell_heads = functional.pad(heads, (0, 0, 0, 5))
        self.cluster_value = parameters["cluster_value"].flatten(0, 1)
        self.summary_value = parameters["summary_value"]

    def __call__(self, inputs: Inputs) -> Outputs:
        layout = Layout(inputs.touches, self.dtype)
        batch, area = layout.empty.shape
        half, device = (area + 1) // 2, self.stem.device
        # Each side's stones in each slot.
        stones = inputs.stones.unsqueeze(1) * torch.eye(2, device=device).tile(ALL_SLOTS // 2)
        context = inputs.context.to(self.dtype) / FEATURE_ONE
        zero = self.stem.new_zeros(()).expand(batch, ALL_SLOTS, CHANNELS)
        everyone = torch.full((1,), EMPTY_SLOT, device=device)

        def whole(clusters: Tensor, pooled: Tensor) -> Tensor:
            totals = torch.cat([(stones.to(self.dtype) @ clusters).flatten(1), pooled[:, EMPTY_SLOT]], 1)
            return torch.cat([self.divide(totals, half), context], 1)

        cells = self.activate(layout.convolve(self.narrow_features(inputs.cells), self.stem))
        seeds = inputs.clusters.view(batch, ALL_SLOTS, -1).to(self.dtype)
        clusters = self.activate(layout.by_side(zero, seeds, self.seed))
        for block, overview in enumerate(self.overviews):
            pooled = layout.pool(cells)
            clusters = self.update(layout, block, clusters, pooled)
            messages = layout.by_side(zero, clusters, self.messages[block])
            messages.index_copy_(1, everyone, functional.linear(whole(clusters, pooled), overview).unsqueeze(1))
            hidden = self.convolve(layout, 2 * block, layout.deliver(messages), cells)
            cells = self.convolve(layout, 2 * block + 1, cells, hidden)
        pooled = layout.pool(cells)
        clusters = self.update(layout, -1, clusters, pooled)
        summary = self.activate(functional.linear(whole(clusters, pooled), self.summary))

        worths, logits, fates = functional.linear(cells, self.cell_heads)[..., :3].float().unbind(2)
        held = (stones @ clusters.float() * self.cluster_value).sum((1, 2))
        value = (held + worths.sum(1)) / half + (summary.float() * self.summary_value).sum(1)
        return Outputs(inputs.settled + READOUT * value, logits.where(layout.empty, SWITCHED_OFF), fates)

    def update(self, layout: Layout, block: int, clusters: Tensor, pooled: Tensor) -> Tensor:
        """Each cluster, once it has heard from its liberties."""
        keep, gather = self.updates[block]
        heard = self.divide(pooled, round(1 / POOLING))
        return self.activate(layout.by_side(layout.by_side(clusters, clusters, keep), heard, gather))

    def convolve(self, layout: Layout, number: int, start: Tensor, cells: Tensor) -> Tensor:
        matrix, mask = self.convolutions[number], self.shape.masks[number % 2]
        cells = apply(Narrowed, cells) if self.shape.bits == 8 else cells
        parts = matrix.chunk(TAPS, 1)
        if mask == MASKS[1]:
            return self.activate(start + functional.linear(cells, parts[TAPS // 2]))
        if mask != MASKS[9]:
            matrix = torch.cat([part * (tap in taps(mask)) for tap, part in enumerate(parts)], 1)
        return self.activate(start + layout.convolve(cells, matrix))

    def narrow_features(self, features: Tensor) -> Tensor:
        """In 8 bits they are rounded up to even numbers."""
        if self.shape.bits == 16:
            return features
        capped = features.clamp(max=2 * NARROW_MOST)
        return capped + (capped & 1)

    def activate(self, sums: Tensor) -> Tensor:
        return sums.relu_()

    def divide(self, totals: Tensor, divisor: int) -> Tensor:
        return totals / divisor
