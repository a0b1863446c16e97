"""Measures `list` on 1,000 runs of 100 seeds, and on ten times the games in each of two ways.

It fails if the memory for a game grows with the records. Times are printed, and not judged.

usage: large_list.py TESTER [RUNS]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SEEDS = 100


def real_games(tester: str, records: Path) -> list[bytes]:
    """Records with %d in place of their run's id and of their seed."""
    command = [tester, "run", "-exec", "builtin:random", "-seed", f"1,{SEEDS}", "-N", "4,6", "--out", str(records)]
    subprocess.run(command, check=True, capture_output=True)
    text = re.sub(rb'"id":"\w+"', b'"id":"%d"', records.read_bytes())
    return re.sub(rb'"seed":\d+', b'"seed":%d', text).splitlines(keepends=True)


def bytes_a_game(tester: str, games: list[bytes], runs: int, seeds: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for run in range(runs):
            lines = (games[(run + seed) % SEEDS] % (run, seed) for seed in range(seeds))
            Path(folder, f"run-{run}.jsonl").write_bytes(b"".join(lines))
        listing = subprocess.Popen([tester, "list", folder, "--json"], stdout=subprocess.PIPE)
        assert listing.stdout
        assert [row["games"] for row in json.load(listing.stdout)["runs"]] == [seeds] * runs
        usage = os.wait4(listing.pid, 0)[2]
    seconds, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024
    print(f"{runs} runs of {seeds} seeds: {seconds:.2f} s of CPU, {peak / 1e6:.0f} MB", flush=True)
    return peak / (runs * seeds)


def main(tester: str, count: str = "1000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        games = real_games(tester, Path(folder, "real.jsonl"))
    runs = int(count)
    few = bytes_a_game(tester, games, runs, SEEDS)
    for many in (runs, 10 * SEEDS), (10 * runs, SEEDS):
        assert bytes_a_game(tester, games, *many) <= few


if __name__ == "__main__":
    main(*sys.argv[1:])
