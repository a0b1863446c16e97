"""Times the tester and another referee, in turn, on games between two instant players.

usage: throughput.py TESTER REFEREE.py [SIZES]
"""

import resource
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PAIRS = 50
ROUNDS = 3


class Seconds(NamedTuple):
    wall: float
    cpu: float


def measure(command: list[str]) -> Seconds:
    """The time of a command, the players' CPU included."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    wall = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Seconds(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def compare(player: str, tester: str, referee: str, sizes: str) -> None:
    match = [player, player, "--sizes", sizes, "--pairs", str(PAIRS)]
    commands = {
        "tester": [tester, "match", *match, "--threads", "2", "--out", "/dev/null"],
        "referee": [sys.executable, referee, *match, "--jobs", "2"],
    }
    games = 2 * PAIRS * len(sizes.split(","))
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(ROUNDS)]
    wall = {name: min(times[name].wall for times in rounds) for name in commands}
    cpu = {name: min(times[name].cpu for times in rounds) for name in commands}
    for name in commands:
        print(f"  {name}: {games / wall[name]:.0f} games a second, {1000 * cpu[name] / games:.2f} ms of CPU each")
    print(f"  ratio: {wall['referee'] / wall['tester']:.2f} on the wall, {cpu['referee'] / cpu['tester']:.2f} in CPU")


def main(tester: str, referee: str, sizes: str = "6,8,10,12,14,16") -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, instant = Path(__file__).with_name("instant.c"), f"{folder}/instant"
        subprocess.run(["cc", "-O2", "-o", instant, source], check=True)
        print("instant.c")
        compare(shlex.quote(instant), tester, referee, sizes)
    print("the built-in random player")
    compare(shlex.join([tester, "player", "random"]), tester, referee, sizes)


if __name__ == "__main__":
    main(*sys.argv[1:])
