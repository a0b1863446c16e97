"""Plays 10,020 games on every size, and has an independent referee score them again.

usage: points.py TESTER REFEREE.py
"""

import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SIZES = range(2, 17)
PAIRS = 334


def play(tester: str, size: int) -> list[Any]:
    # Random stones fill a board just as random players would, and sooner.
    opening = max(size * size - 16, 1)
    with tempfile.TemporaryDirectory() as folder:
        records = Path(folder, "games.jsonl")
        command = [tester, "match", "builtin:random", "builtin:random --seed 7"]
        command += ["--sizes", str(size), "--pairs", str(PAIRS), "--opening", str(opening)]
        command += ["--ms", "60000", "--out", str(records)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return [json.loads(line) for line in records.read_text().splitlines()]


def main(tester: str, referee: str) -> None:
    points = runpy.run_path(referee)["points"]
    games = [game for size in SIZES for game in play(tester, size)]
    assert len(games) == 2 * PAIRS * len(SIZES), len(games)
    for game in games:
        stones = [tuple(cell) for cell in game["opening"] + game["moves"]]
        expected = [points(set(stones[first::2])) for first in (0, 1)]
        assert game["forfeit"] is None, game
        assert [game["black"]["points"], game["white"]["points"]] == expected, game
    print(f"the points of {len(games)} games agree")


if __name__ == "__main__":
    main(*sys.argv[1:])
