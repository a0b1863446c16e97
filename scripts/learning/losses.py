"""What a network should say of a batch, and how far it is from that."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .network import SWITCHED_OFF, Inputs, Outputs

LOSSES = ("value", "policy", "fate")
# Results against a shallow player scatter several times as widely, and would drown those of self-play.
SHALLOW_ERROR = 0.5


def weighted(policy: Tensor) -> Tensor:
    """Scales policies so that they add up to 1 on average, those of zeros included."""
    return policy * (len(policy) / policy.sum().clamp(min=1))


class Targets(NamedTuple):
    value: Tensor
    policy: Tensor
    fates: Tensor

    @classmethod
    def of(cls, rows: Tensor) -> "Targets":
        """Takes apart what `trainer/src/dataset.rs` put together."""
        policy, fates = rows[:, 1:].chunk(2, 1)
        return cls(rows[:, 0], weighted(policy), fates)


def losses(outputs: Outputs, inputs: Inputs, targets: Targets) -> Tensor:
    """The mean of each of `LOSSES` over a batch."""
    # Results are steadier on larger boards, so this gives each size about the same say.
    error = (outputs.value - targets.value) * (4 * math.isqrt(outputs.logits.shape[1]))
    error = error.where(inputs.is_self_play(), error * SHALLOW_ERROR)
    empty = outputs.logits > SWITCHED_OFF
    return torch.stack(
        [
            functional.huber_loss(error, torch.zeros_like(error), delta=2.0),
            -(targets.policy * outputs.logits.log_softmax(1)).sum(1).mean(),
            ((outputs.fates - targets.fates).square() * empty).sum() / empty.sum(),
        ]
    )
