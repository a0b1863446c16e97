"""The stage that rounds the weights for the engine."""

from . import weights
from .run import Checkpoint, Run


def write_candidate(run: Run, checkpoint: Checkpoint) -> None:
    weights.save(checkpoint.optimiser.average, run.candidate)
