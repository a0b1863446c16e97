"""Plays 10,020 games on every size, and has an independent referee score them again.

usage: points.py TESTER REFEREE.py
"""

import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = range(2, 17)
PAIRS = 334


def main(tester: str, referee: str) -> None:
    points = runpy.run_path(referee)["points"]
    with tempfile.TemporaryDirectory() as folder:
        records = Path(folder, "games.jsonl")
        command = [tester, "match", "builtin:random", "builtin:random --seed 7"]
        command += ["--sizes", ",".join(map(str, SIZES)), "--pairs", str(PAIRS)]
        command += ["--opening", "3", "--ms", "60000", "--out", str(records)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        games = [json.loads(line) for line in records.read_text().splitlines()]
    assert len(games) == 2 * PAIRS * len(SIZES), len(games)
    for game in games:
        stones = [tuple(cell) for cell in game["opening"] + game["moves"]]
        expected = [points(set(stones[first::2])) for first in (0, 1)]
        assert game["forfeit"] is None, game
        assert [game["black"]["points"], game["white"]["points"]] == expected, game
    print(f"the points of {len(games)} games agree")


if __name__ == "__main__":
    main(*sys.argv[1:])
