"""The folder of a training run."""

import re
from dataclasses import dataclass
from pathlib import Path

from .errors import UserError
from .native import library
from .recipe import Recipe

GAMES_NAME = re.compile(r"round(\d+)-size(\d+)-(\d+)of(\d+)\.games")


@dataclass(frozen=True)
class Shard:
    """One of `count` equal shares of a round, from 1."""

    index: int = 1
    count: int = 1

    def of(self, games: int) -> range:
        """The numbers of its games."""
        return range(self.index - 1, games, self.count)


class Run:
    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self.folder, self.recipe = folder, recipe
        self.games = folder / "games"
        self.checkpoint = folder / "checkpoint.pt"
        self.candidate = folder / "candidate.weights"

    def check_unused(self) -> None:
        """Refuses a folder with files that a new run would replace. Games are welcome, as shards are copied in."""
        for pattern in ("round*.weights", "candidate.weights", "history.csv", "loss.png"):
            for path in self.folder.glob(pattern):
                raise UserError(f"{path} is in the way of a new run: name another folder")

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
        rounds = range(self.recipe.leg(number).oldest_round(number), number + 1)
        return [path for earlier in rounds for path in self.whole_round(earlier, side)]

    def save_games(self, number: int, side: int, shard: Shard, games: bytes) -> None:
        library.write_whole(self.games_file(number, side, shard), games)

    def discard_games(self, number: int) -> None:
        """Removes the games of this round and those before it, which have left the window."""
        for path in self.games.iterdir():
            if (name := GAMES_NAME.fullmatch(path.name)) and int(name[1]) <= number:
                path.unlink()

    def save_candidate(self, weights: bytes) -> None:
        library.write_whole(self.candidate, weights)

    def save_snapshot(self, number: int, weights: bytes) -> None:
        library.write_whole(self.folder / f"round{number}.weights", weights)
