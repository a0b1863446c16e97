"""The numbers that a network learns: how they start, and how they pass to another shape."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from .shape import CHANNELS, CONTEXT_FEATURES, SERVER_STYLES, TAPS, Shape, taps

Parameters = Mapping[str, Tensor]

# Format 1 has no styles for the servers.
FORMAT_1_CONTEXT = CONTEXT_FEATURES - 2 * SERVER_STYLES


def tap_filter(shape: Shape) -> Tensor:
    """What to multiply the stack of convolutions by, to leave only the taps of their masks."""
    kept = torch.tensor([[tap in taps(mask) for tap in range(TAPS)] for mask in shape.masks])
    return kept.repeat_interleave(CHANNELS, 1).unsqueeze(1).float()


def initial(shape: Shape, seed: int) -> dict[str, Tensor]:
    """Random weights, small where they add to a stream, so that each block starts near idle."""
    generator = torch.Generator().manual_seed(seed)
    gains = {"stem": 2.0, "seed": 1.0, "convolution": 0.8, "update": 0.4, "message": 0.4, "summary_value": 0.0}
    parameters = {
        name: torch.randn(sizes, generator=generator) * gains.get(name, 0.2) / sizes[-1] ** 0.5
        for name, sizes in shape.stacks().items()
    }
    parameters["convolution"] *= tap_filter(shape)
    return parameters


def of_format_1(old: Parameters) -> dict[str, Tensor]:
    """The same function with the later inputs and the summary, which add nothing until they learn."""
    overviews = functional.pad(old["overview"], (0, CONTEXT_FEATURES - FORMAT_1_CONTEXT))
    # A summary of zeros would have no gradient.
    summary = initial(Shape(1), 0)["overview"][-1:]
    return {**old, "overview": torch.cat([overviews, summary]), "summary_value": torch.zeros_like(old["policy"])}


def reshaped(parameters: Parameters, shape: Shape, seed: int) -> dict[str, Tensor]:
    """Without the taps that `shape` lacks. Its further blocks come last, and add nothing until they learn."""
    had, fresh = len(parameters["message"]), initial(shape, seed)
    fresh["convolution"][:, 1] = 0
    fresh["update"].zero_()
    stacks = {
        name: torch.cat([parameters[name][:had], fresh[name][had : shape.blocks], parameters[name][had:]])
        for name in ("update", "message", "overview", "convolution")
    }
    return {**parameters, **stacks, "convolution": stacks["convolution"] * tap_filter(shape)}
