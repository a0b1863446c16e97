"""The stage that plays a round of games."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from . import bridge
from .run import Run, Shard

# All sizes share the crate's threads, which inherit this low priority, so that games never keep a
# GPU waiting for its batches.
SIZE_THREADS = ThreadPoolExecutor(16, initializer=os.nice, initargs=(5,))


class Played(NamedTuple):
    """For each size that was played, the margin over each style, and the time that all of them took."""

    margins: dict[int, list[float]]
    seconds: float


def generate(run: Run, weights: bytes, number: int, shard: Shard) -> Played:
    """Plays what is missing of round `number`."""
    recipe, start = run.recipe.for_round(number), time.monotonic()

    def play(side: int) -> list[float]:
        oldest = run.whole_round(recipe.oldest_round(number), side)[:1] if recipe.reanalysis else []
        earlier = oldest[0].read_bytes() if oldest else b""
        numbers = shard.of(recipe.games[side])
        games = bridge.play(recipe, side, numbers, recipe.seed_for("games", number, side), weights, earlier)
        run.save_games(number, side, shard, games)
        return bridge.margins(games)

    sides = [side for side in sorted(recipe.games, reverse=True) if run.lacks_games(number, side, shard)]
    return Played(dict(zip(sides, SIZE_THREADS.map(play, sides), strict=True)), time.monotonic() - start)
