"""The stage that rounds the weights for the engine, and checks that it then agrees with the trainer."""

import torch
from torch import Tensor

from . import batches, weights
from .checkpoint import Checkpoint
from .errors import UserError
from .native import library
from .network import SWITCHED_OFF, Network
from .recipe import Leg
from .run import Run
from .weights import Weights

SIZES = (2, 5, 6, 8, 12, 16)
GAMES = 2
# The most that rounding may change a normalised margin and the probability of a move. A mistake in
# either program changes them far more.
VALUE_TOLERANCE, POLICY_TOLERANCE_A_BLOCK = 0.005, 0.01


class Rounded(Network):
    """Rounds where the engine does, as narrowing to 8 bits would magnify any difference."""

    ONE = 1 << library.ACTIVATION_BITS
    # The engine divides by multiplying with a reciprocal, which has this denominator.
    RECIPROCAL_ONE = 1 << 24

    def activate(self, sums: Tensor) -> Tensor:
        return (sums.relu() * self.ONE + 0.5).floor() / self.ONE

    def divide(self, totals: Tensor, divisor: int) -> Tensor:
        return self.activate(totals * (self.RECIPROCAL_ONE // divisor) / self.RECIPROCAL_ONE)


def policy_tolerance(blocks: int) -> float:
    """Each block rounds again."""
    return POLICY_TOLERANCE_A_BLOCK * blocks


def write_candidate(run: Run, checkpoint: Checkpoint) -> None:
    if checkpoint.rounds == 0:
        raise UserError(f"{run.folder} has no finished round")
    encoded = weights.encode(checkpoint.optimiser.averaged())
    value, policy = disagreement(run.recipe.last, encoded, weights.decode(encoded))
    print(f"the engine differs from the trainer by at most {value:.5f} in value and {policy:.5f} in policy")
    tolerance = policy_tolerance(run.recipe.last.blocks)
    if not (value <= VALUE_TOLERANCE and policy <= tolerance):
        raise UserError(f"that is more than the {VALUE_TOLERANCE} and {tolerance:.2f} that rounding explains")
    run.save_candidate(encoded)
    print(f"wrote {run.candidate}")


@torch.inference_mode()
def disagreement(leg: Leg, encoded: bytes, decoded: Weights) -> list[float]:
    """The largest differences in value and in policy between the engine and PyTorch, over some games."""
    network, worst = Rounded(*decoded, torch.float64), torch.zeros(2)
    for side in SIZES:
        games = library.play(side, range(GAMES), leg.seed_for("agreement", side), leg, encoded)
        inputs, answers = batches.review(games, GAMES, side, encoded)
        expected = network(inputs)
        logits = answers[:, 1:].masked_fill(expected.logits == SWITCHED_OFF, SWITCHED_OFF)
        gaps = (answers[:, 0] - expected.value, logits.softmax(1) - expected.logits.softmax(1))
        worst = worst.maximum(torch.stack([gap.abs().max() for gap in gaps]))
    return worst.tolist()
