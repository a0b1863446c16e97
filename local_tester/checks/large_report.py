"""Measures `report` on 100,000 and on 1,000,000 records, and fails above 200 MB.

usage: large_report.py TESTER [SIZE]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LIMIT_MB = 200


def sample_pair(tester: str, size: str) -> bytes:
    """The records of one pair, with %d in place of their seed."""
    with tempfile.TemporaryDirectory() as folder:
        records = Path(folder, "pair.jsonl")
        command = [tester, "match", "builtin:random", "builtin:mirror", "--pairs", "1"]
        command += ["--sizes", size, "--ms", "60000", "--out", str(records)]
        subprocess.run(command, check=True, capture_output=True)
        return re.sub(rb'"seed":\d+', b'"seed":%d', records.read_bytes())


def measure(tester: str, pair: bytes, records: int) -> None:
    command = [tester, "report", "--json", "/dev/stdin"]
    report = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert report.stdin and report.stdout
    with report.stdin as pipe:
        # Distinct seeds, far from sorted.
        seeds = (number * 2654435761 % 2**32 for number in range(records // 2))
        pipe.writelines(pair % (seed, seed) for seed in seeds)
    assert json.load(report.stdout)["overall"]["pairs"] == records // 2
    usage = os.wait4(report.pid, 0)[2]
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    print(f"{records} records: {seconds:.2f} s of CPU, {megabytes:.0f} MB")
    assert megabytes < LIMIT_MB


def main(tester: str, size: str = "6") -> None:
    pair = sample_pair(tester, size)
    for records in (100_000, 1_000_000):
        measure(tester, pair, records)


if __name__ == "__main__":
    main(*sys.argv[1:])
