"""The stage that plays a round of games."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from .native import library
from .run import Run, Shard


def give_way() -> None:
    """Lowers this thread's priority, so that games never keep a GPU waiting for its batches.

    Only Linux has one for each thread. Elsewhere each call would lower the whole process once more.
    """
    if sys.platform == "linux":
        os.nice(5)


# All sizes share the crate's threads, which inherit the priority of these.
SIZE_THREADS = ThreadPoolExecutor(16, initializer=give_way)


class Played(NamedTuple):
    """For each size that was played, the margin over each style, and the time that all of them took."""

    margins: dict[int, list[float]]
    seconds: float


def generate(run: Run, weights: bytes, number: int, shard: Shard) -> Played:
    """Plays what is missing of round `number`."""
    leg, start = run.recipe.leg(number).for_games(number), time.monotonic()

    def play(side: int) -> list[float]:
        games = library.play(side, shard.of(leg.games[side]), leg.seed_for("games", number, side), leg, weights)
        run.save_games(number, side, shard, games)
        return library.margins(games)

    sides = [side for side in sorted(leg.games, reverse=True) if run.lacks_games(number, side, shard)]
    return Played(dict(zip(sides, SIZE_THREADS.map(play, sides), strict=True)), time.monotonic() - start)
