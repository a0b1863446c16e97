"""The folder of a training run."""

import io
import pickle
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

import torch

from . import network
from .files import UserError, write_whole
from .optimiser import Optimiser
from .recipe import Recipe

VERSION = 1
GAMES_NAME = re.compile(r"round(\d+)-size(\d+)-(\d+)of(\d+)\.games")


@dataclass(frozen=True)
class Shard:
    """One of `count` equal shares of a round, from 1."""

    index: int = 1
    count: int = 1

    def of(self, games: int) -> range:
        """The numbers of its games."""
        return range(self.index - 1, games, self.count)


@dataclass
class Checkpoint:
    """All that a run needs to go on, apart from its latest games."""

    optimiser: Optimiser
    rounds: int = 0
    # One row for each round and size.
    history: list[dict[str, float]] = field(default_factory=list)


class Run:
    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self.folder, self.recipe = folder, recipe
        self.games = folder / "games"
        self.checkpoint = folder / "checkpoint.pt"
        self.candidate = folder / "candidate.weights"

    def games_file(self, number: int, side: int, shard: Shard) -> Path:
        return self.games / f"round{number}-size{side}-{shard.index}of{shard.count}.games"

    def whole_round(self, number: int, side: int) -> list[Path]:
        """The files of a round's games of one size, or none if a shard is missing."""
        names = (GAMES_NAME.fullmatch(path.name) for path in self.games.glob(f"round{number}-size{side}-*"))
        for count in sorted({int(name[4]) for name in names if name}):
            paths = [self.games_file(number, side, Shard(index + 1, count)) for index in range(count)]
            if all(path.exists() for path in paths):
                return paths
        return []

    def lacks_games(self, number: int, side: int, shard: Shard) -> bool:
        return not (self.games_file(number, side, shard).exists() or self.whole_round(number, side))

    def window(self, number: int, side: int) -> list[Path]:
        """The files that round `number` learns from."""
        if not self.whole_round(number, side):
            raise UserError(f"{self.games} lacks games of round {number} on size {side}")
        rounds = range(max(1, number - self.recipe.window + 1), number + 1)
        return [path for earlier in rounds for path in self.whole_round(earlier, side)]

    def save_games(self, number: int, side: int, shard: Shard, games: bytes) -> None:
        self.games.mkdir(exist_ok=True)
        write_whole(self.games_file(number, side, shard), games)

    def discard_games(self, number: int) -> None:
        """Removes the games of this round and those before it, which have left the window."""
        for path in self.games.iterdir():
            if (name := GAMES_NAME.fullmatch(path.name)) and int(name[1]) <= number:
                path.unlink()

    def save_candidate(self, weights: bytes) -> None:
        write_whole(self.candidate, weights)

    def save_snapshot(self, number: int, weights: bytes) -> None:
        write_whole(self.folder / f"round{number}.weights", weights)

    def save(self, checkpoint: Checkpoint) -> None:
        data = io.BytesIO()
        state = checkpoint.optimiser.state()
        torch.save({"version": VERSION, "rounds": checkpoint.rounds, "history": checkpoint.history, **state}, data)
        write_whole(self.checkpoint, data.getvalue())

    def load(self, device: torch.device, start: network.Parameters | None = None) -> Checkpoint:
        """The run as it was left. A new one has the weights `start`, or else random ones."""
        fresh = network.initial(self.recipe.blocks, self.recipe.seed)
        if not self.checkpoint.exists():
            if start and (blocks := len(start["overview"])) > self.recipe.blocks:
                raise UserError(f"the starting weights have {blocks} blocks, and the recipe only {self.recipe.blocks}")
            first = network.deepened(start, self.recipe.blocks, self.recipe.seed) if start else fresh
            checkpoint = Checkpoint(Optimiser(first, device))
            self.folder.mkdir(parents=True, exist_ok=True)
            self.save(checkpoint)
            return checkpoint
        if start:
            print(f"{self.checkpoint} exists, so that run goes on and --start has no effect", file=sys.stderr)
        try:
            stored = torch.load(self.checkpoint, map_location="cpu", weights_only=True)
            if stored["version"] != VERSION:
                raise UserError(f"{self.checkpoint} has format {stored['version']}, and this program reads {VERSION}")
            if (blocks := len(stored["weights"]["overview"])) != self.recipe.blocks:
                cause = f"{self.checkpoint} has {blocks} blocks, and the recipe {self.recipe.blocks}"
                raise UserError(f"{cause}: name another folder with --run")
            checkpoint = Checkpoint(Optimiser(fresh, device), stored["rounds"], stored["history"])
            checkpoint.optimiser.restore(stored)
        except (RuntimeError, OSError, EOFError, LookupError, TypeError, pickle.UnpicklingError) as error:
            raise UserError(f"{self.checkpoint} is damaged, or is no checkpoint") from error
        return checkpoint
