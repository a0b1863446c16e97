"""Compares the processor time of a round with `sparse.py` and with plain PyTorch, on a tenth of the default's last.

Run from `scripts/` with `taskset -c 0 python -m learning.speed`.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from . import project, recipe, weights
from .generate import generate
from .network import Inputs, Network, Outputs
from .optimiser import Optimiser
from .parameters import Parameters
from .run import Run, Shard
from .train import Trainer

PART, REPEATS = 10, 3


class PlainTrainer(Trainer):
    def predict(self, parameters: Parameters, inputs: Inputs) -> Outputs:
        return Network(self.optimiser.shape, parameters, torch.float32)(inputs)


def seconds_a_round(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return PART * (time.process_time() - start)


def main() -> None:
    whole = recipe.load(project.DEFAULT_RECIPE).last
    games = {side: count // PART for side, count in whole.games.items()}
    leg = whole.model_copy(update={"games": games, "steps": whole.steps // PART, "early_rounds": 0})
    with tempfile.TemporaryDirectory() as folder:
        run, start = Run(Path(folder), recipe.Recipe((leg,))), weights.load(project.SHIPPED_WEIGHTS)
        playing = seconds_a_round(partial(generate, run, weights.encode(start), 1, Shard()))
        trainers = [kind(run, leg, Optimiser(start, torch.device("cpu"))) for kind in (Trainer, PlainTrainer)]
        turns = [[seconds_a_round(partial(trainer.train, 1)) for trainer in trainers] for _ in range(REPEATS)]
    sparse, plain = map(statistics.median, zip(*turns, strict=True))
    print(f"games {playing:.0f} s; training {sparse:.0f} s sparse and {plain:.0f} s plain")
    print(f"training is {plain / sparse:.1f} times as fast, and a round {(playing + plain) / (playing + sparse):.1f}")


if __name__ == "__main__":
    main()
