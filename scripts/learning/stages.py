"""The stages in their order."""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from tqdm import tqdm

from . import checkpoint as checkpoints
from . import gate, history, progress, quantise, recipe, weights
from .checkpoint import Checkpoint
from .files import UserError
from .generate import Played, generate
from .run import Run, Shard
from .train import Trainer

# For matches between rounds, weights are also saved at every such part of a leg's last round, and at its end.
SNAPSHOTS = 12


def perform(args: argparse.Namespace) -> int:
    """Runs the stage that `args` names, or all, and returns the exit status."""
    run = Run(args.run, recipe.load(args.recipe))
    if args.stage is None:
        # Better now than after the training.
        weights.load(args.incumbent)
    if args.stage != "gate":
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        checkpoint = open_run(run, device, args)
        run = run.after(checkpoint.rounds)
    if args.stage in ("generate", "train") and checkpoint.rounds >= run.recipe.rounds:
        raise UserError(f"all {run.recipe.rounds} rounds of the recipe are done")
    if args.stage == "generate":
        generate(run, weights.encode(checkpoint.student.averaged()), checkpoint.rounds + 1, Shard(*args.shard or ()))
    if args.stage == "train":
        finish_round(run, checkpoint, Trainer(run, checkpoint), Played({}, 0), args.progress)
        history.write(checkpoint.history, run.folder)
    if args.stage in ("rounds", None):
        if checkpoint.rounds >= run.recipe.last_round:
            print(f"all {run.recipe.last_round} rounds of {args.recipe} are done", file=sys.stderr)
        deadline = time.monotonic() + 60 * args.minutes
        while checkpoint.rounds < run.recipe.last_round and time.monotonic() < deadline:
            play_leg(run.after(checkpoint.rounds), checkpoint, deadline, args.progress)
    # The last leg has the say in what follows.
    run = run.after(run.recipe.last_round)
    if args.stage in ("quantise", None):
        quantise.write_candidate(run, checkpoint)
    if args.stage in ("gate", None):
        return 0 if gate.challenge(run, args.incumbent) else 1
    return 0


def open_run(run: Run, device: torch.device, args: argparse.Namespace) -> Checkpoint:
    """The run as its folder has it, or else as its progress has it, or else a new one."""
    start = weights.load(args.start) if args.start else None
    saved = progress.load(args.progress, run.recipe, device) if args.progress else None
    kept = checkpoints.load(run, device) if run.checkpoint.exists() else None
    if saved and kept and not history.are_of_one_run(saved.history, kept.history):
        raise UserError(f"{args.progress} and {run.folder} are of different runs: name another folder")
    # Another machine may have gone further.
    found = saved if saved and not (kept and kept.rounds >= saved.rounds) else kept
    if found:
        source, unused = (args.progress if found is saved else run.folder), " so --start has no effect" * bool(start)
        print(f"{source} has {found.rounds} rounds{unused}", file=sys.stderr)
    elif args.progress:
        print(f"there is no {args.progress} yet, so this is a new run", file=sys.stderr)
    checkpoint = found or checkpoints.new(run.recipe, device, start)
    if checkpoint is not kept:
        checkpoints.save(run, checkpoint)
    elif args.progress and not (saved and saved.rounds == checkpoint.rounds):
        progress.save(args.progress, checkpoint)
    return checkpoint


def play_leg(run: Run, checkpoint: Checkpoint, deadline: float, kept: Path | None) -> None:
    trainer, ahead, rounds = Trainer(run, checkpoint), None, run.recipe.rounds
    try:
        with (
            ThreadPoolExecutor(1) as beside,
            tqdm(total=run.recipe.last_round, initial=checkpoint.rounds, unit="round", disable=None) as bar,
        ):
            while checkpoint.rounds < rounds and time.monotonic() < deadline:
                number, playing = checkpoint.rounds + 1, weights.encode(checkpoint.student.averaged())
                played = (ahead or beside.submit(generate, run, playing, number, Shard())).result()
                # While a GPU trains, the processor plays the next round with the weights of the last.
                is_idle = checkpoint.student.device.type == "cuda" and number < rounds
                ahead = beside.submit(generate, run, playing, number + 1, Shard()) if is_idle else None
                finish_round(run, checkpoint, trainer, played, kept)
                bar.update()
    finally:
        history.write(checkpoint.history, run.folder)


def finish_round(run: Run, checkpoint: Checkpoint, trainer: Trainer, played: Played, kept: Path | None) -> None:
    number, start = checkpoint.rounds + 1, time.monotonic()
    rows = history.rows(number, trainer.train(number), played.margins)
    # This also stops a run that has diverged, before it overwrites its checkpoint.
    snapshot = weights.encode(checkpoint.student.averaged())
    checkpoint.rounds, checkpoint.history = number, checkpoint.history + rows
    checkpoints.save(run, checkpoint)
    if kept:
        progress.save(kept, checkpoint)
    run.discard_games(run.recipe.oldest_round(number + 1) - 1)
    if number % max(1, run.recipe.rounds // SNAPSHOTS) == 0 or number == run.recipe.rounds:
        run.save_snapshot(number, snapshot)
    times = f"{played.seconds:.1f} s of games, {time.monotonic() - start:.1f} s of training"
    tqdm.write(f"round {number} of {run.recipe.last_round}: {history.summary(rows)}; {times}", file=sys.stderr)
