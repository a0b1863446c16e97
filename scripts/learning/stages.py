"""The stages in their order."""

import argparse
import sys
import time

import torch
from tqdm import tqdm

from . import gate, history, quantise, recipe, weights
from .files import UserError
from .generate import generate
from .run import Checkpoint, Run, Shard
from .train import Trainer

# The weights are also saved this many times along the way, for matches between rounds.
SNAPSHOTS = 12


def perform(args: argparse.Namespace) -> int:
    """Runs the stage that `args` names, or all, and returns the exit status."""
    run = Run(args.run, recipe.load(args.recipe))
    if args.stage is None:
        # Better now than after the training.
        weights.load(args.incumbent)
    if args.stage != "gate":
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        checkpoint = run.load(device, weights.load(args.start) if args.start else None)
    if args.stage in ("generate", "train") and checkpoint.rounds >= run.recipe.rounds:
        raise UserError(f"all {run.recipe.rounds} rounds of the recipe are done")
    if args.stage == "generate":
        generate(run, checkpoint.optimiser.average, checkpoint.rounds + 1, Shard(*args.shard or ()))
    if args.stage == "train":
        finish_round(run, checkpoint, Trainer(run, checkpoint.optimiser), {})
        history.write(checkpoint.history, run.folder)
    if args.stage in ("rounds", None):
        play_rounds(run, checkpoint, 60 * args.minutes)
    if args.stage in ("quantise", None):
        quantise.write_candidate(run, checkpoint)
    if args.stage in ("gate", None):
        return 0 if gate.challenge(run, args.incumbent) else 1
    return 0


def play_rounds(run: Run, checkpoint: Checkpoint, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    trainer = Trainer(run, checkpoint.optimiser)
    try:
        with tqdm(total=run.recipe.rounds, initial=checkpoint.rounds, unit="round", disable=None) as bar:
            while checkpoint.rounds < run.recipe.rounds and time.monotonic() < deadline:
                margins = generate(run, checkpoint.optimiser.average, checkpoint.rounds + 1, Shard())
                finish_round(run, checkpoint, trainer, margins)
                bar.update()
    finally:
        history.write(checkpoint.history, run.folder)


def finish_round(run: Run, checkpoint: Checkpoint, trainer: Trainer, margins: dict[int, list[float]]) -> None:
    number = checkpoint.rounds + 1
    rows = history.rows(number, trainer.train(number), margins)
    # This also stops a run that has diverged, before it overwrites its checkpoint.
    snapshot = weights.encode(checkpoint.optimiser.average)
    checkpoint.rounds, checkpoint.history = number, checkpoint.history + rows
    run.save(checkpoint)
    run.discard_games(number - run.recipe.window + 1)
    if number % max(1, run.recipe.rounds // SNAPSHOTS) == 0:
        run.save_snapshot(number, snapshot)
    tqdm.write(f"round {number} of {run.recipe.rounds}: {history.summary(rows)}", file=sys.stderr)
