"""The stages in their order."""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from . import checkpoint as checkpoints
from . import devices, gate, history, progress, quantise, recipe, weights
from .checkpoint import Checkpoint
from .errors import UserError
from .generate import Played, generate
from .run import Run, Shard
from .train import Trainer

# For matches between rounds, weights are also saved at every such part of a leg's last round, and at its end.
SNAPSHOTS = 12


def perform(args: argparse.Namespace) -> int:
    """Runs the stage that `args` names, or all, and returns the exit status."""
    run = Run(args.run, recipe.load(args.recipe))
    last_round = run.recipe.last.rounds
    if args.stage is None:
        # Better now than after the training.
        weights.load(args.incumbent)
    if args.stage != "gate":
        checkpoint = open_run(run, args)
    if args.stage in ("generate", "train") and checkpoint.rounds >= last_round:
        raise UserError(f"all {last_round} rounds of the recipe are done")
    if args.stage == "generate":
        generate(run, weights.encode(checkpoint.optimiser.averaged()), checkpoint.rounds + 1, Shard(*args.shard or ()))
    if args.stage == "train":
        finish_round(run, checkpoint, next_trainer(run, checkpoint), Played({}, 0), args.progress)
        history.write(checkpoint.history, run.folder)
    if args.stage in ("rounds", None):
        if checkpoint.rounds >= last_round:
            print(f"all {last_round} rounds of {args.recipe} are done", file=sys.stderr)
        deadline = time.monotonic() + 60 * args.minutes
        while checkpoint.rounds < last_round and time.monotonic() < deadline:
            play_leg(run, checkpoint, deadline, args.progress)
    if args.stage in ("train", "rounds", None) and has_ended(run, checkpoint) and args.progress:
        args.progress.unlink(missing_ok=True)
        print(f"the run has ended, and is now in {run.folder} alone, not in {args.progress}", file=sys.stderr)
    if args.stage in ("quantise", None):
        quantise.write_candidate(run, checkpoint)
    if args.stage in ("gate", None):
        return 0 if gate.challenge(run, args.incumbent) else 1
    return 0


def has_ended(run: Run, checkpoint: Checkpoint) -> bool:
    """A run that is further on than its recipe was given the wrong one, and may not have."""
    return checkpoint.rounds == run.recipe.last.rounds


def open_run(run: Run, args: argparse.Namespace) -> Checkpoint:
    """The run as its folder has it, or else as its progress has it, or else a new one."""
    if args.progress and args.progress.resolve() == run.checkpoint.resolve():
        raise UserError(f"{args.progress} is the run's checkpoint: name another file for --progress")
    device, shape = devices.fastest(), run.recipe.last.shape
    start = weights.load(args.start) if args.start else None
    saved = progress.load(args.progress, shape, device) if args.progress else None
    kept = checkpoints.load(run.checkpoint, shape, device) if run.checkpoint.exists() else None
    if not kept:
        run.check_unused()
    if saved and kept and not history.are_of_one_run(saved.history, kept.history):
        raise UserError(f"{args.progress} and {run.folder} are of different runs: name another folder")
    # Another machine may have gone further.
    found = saved if saved and not (kept and kept.rounds >= saved.rounds) else kept
    if found:
        source, unused = (args.progress if found is saved else run.folder), " so --start has no effect" * bool(start)
        print(f"{source} has {found.rounds} rounds{unused}", file=sys.stderr)
    elif args.progress:
        print(f"there is no {args.progress}, so this is a new run", file=sys.stderr)
    checkpoint = found or checkpoints.new(run.recipe.legs[0], device, start)
    if checkpoint is not kept:
        checkpoints.save(run.checkpoint, checkpoint)
    if args.progress and not has_ended(run, checkpoint) and not (saved and saved.rounds == checkpoint.rounds):
        progress.save(args.progress, checkpoint)
    return checkpoint


def next_trainer(run: Run, checkpoint: Checkpoint) -> Trainer:
    return Trainer(run, run.recipe.leg(checkpoint.rounds + 1), checkpoint.optimiser)


def play_leg(run: Run, checkpoint: Checkpoint, deadline: float, kept: Path | None) -> None:
    trainer, ahead = next_trainer(run, checkpoint), None
    rounds = trainer.leg.rounds
    try:
        with (
            ThreadPoolExecutor(1) as beside,
            tqdm(total=run.recipe.last.rounds, initial=checkpoint.rounds, unit="round", disable=None) as bar,
        ):
            while checkpoint.rounds < rounds and time.monotonic() < deadline:
                number, playing = checkpoint.rounds + 1, weights.encode(checkpoint.optimiser.averaged())
                played = (ahead or beside.submit(generate, run, playing, number, Shard())).result()
                # While a GPU trains, the processor plays the next round with the weights of the last.
                is_idle = checkpoint.optimiser.device.type == "cuda" and number < rounds
                ahead = beside.submit(generate, run, playing, number + 1, Shard()) if is_idle else None
                finish_round(run, checkpoint, trainer, played, kept)
                bar.update()
    finally:
        history.write(checkpoint.history, run.folder)


def finish_round(run: Run, checkpoint: Checkpoint, trainer: Trainer, played: Played, kept: Path | None) -> None:
    number, start = checkpoint.rounds + 1, time.monotonic()
    rows = history.rows(number, trainer.train(number), played.margins)
    # This also stops a run that has diverged, before it overwrites its checkpoint.
    snapshot = weights.encode(checkpoint.optimiser.averaged())
    checkpoint.rounds, checkpoint.history = number, checkpoint.history + rows
    checkpoints.save(run.checkpoint, checkpoint)
    if kept:
        progress.save(kept, checkpoint)
    run.discard_games(run.recipe.leg(number + 1).oldest_round(number + 1) - 1)
    if number % max(1, trainer.leg.rounds // SNAPSHOTS) == 0 or number == trainer.leg.rounds:
        run.save_snapshot(number, snapshot)
    times = f"{played.seconds:.1f} s of games, {time.monotonic() - start:.1f} s of training"
    tqdm.write(f"round {number} of {run.recipe.last.rounds}: {history.summary(rows)}; {times}", file=sys.stderr)
