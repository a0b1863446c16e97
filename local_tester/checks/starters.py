"""Builds each starter by the command that `new` prints, and plays it in `run`, `match` and `play`.

usage: starters.py TESTER
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

# Entries as the contest had them, with nothing but init and move. Each takes the first empty cell,
# and writes to standard output in every way that its language has.
OLD_ENTRIES = {
    "cpp": (
        "PseudoTonga.cpp",
        """#include <cstdio>
        #include <cstdlib>
        #include <iostream>
        #include <set>
        #include <vector>
        using namespace std;
        #define size(x) int((x).size())
        struct Early { Early() { cout << "größer" << endl; } } early;
        struct PseudoTonga {
            int n; set<int> taken;
            vector<int> init(int N, int row, int col) {
                n = N; printf("hello"); fflush(stdout);
                if (write(1, "raw", 3) < 0 || system("echo ready")) abort();
                return move(row, col);
            }
            vector<int> move(int row, int col) {
                int cell = 0;
                for (taken.insert(row * n + col); !taken.insert(cell).second;) cell++;
                return {cell / n, cell % n};
            }
        };""",
    ),
    "python": (
        "PseudoTonga.py",
        """import ctypes, os, sys; print("größer")\nclass PseudoTonga:
            def init(self, N, row, col):
                print("hello", file=sys.__stdout__, flush=True)
                os.write(1, b"raw"), os.system("echo ready"), ctypes.CDLL(None).dprintf(1, b"native")
                self.empty = [(r, c) for r in range(N) for c in range(N)]
                return self.move(row, col)
            def move(self, row, col):
                self.empty = [cell for cell in self.empty if cell != (row, col)]
                return self.empty.pop(0)""",
    ),
    "java": (
        "PseudoTonga.java",
        """public class PseudoTonga {
            int n; java.util.Set<Integer> taken = new java.util.HashSet<>();
            static { System.out.println("größer"); } // größer
            public int[] init(int N, int row, int col) {
                try {
                    new java.io.FileOutputStream(java.io.FileDescriptor.out).write('x');
                    new ProcessBuilder("echo", "ready").inheritIO().start().waitFor();
                } catch (Exception error) { throw new RuntimeException(error); }
                n = N; return move(row, col);
            }
            public int[] move(int row, int col) {
                int cell = 0;
                for (taken.add(row * n + col); !taken.add(cell);) cell++;
                return new int[] {cell / n, cell % n};
            }
        }""",
    ),
    "rust": (
        "pseudo_tonga.rs",
        """#[derive(Default)]
        pub struct PseudoTonga(Vec<(i32, i32)>);
        impl PseudoTonga {
            pub fn init(&mut self, n: i32, row: i32, col: i32) -> (i32, i32) {
                println!("größer");
                std::process::Command::new("echo").arg("ready").status().unwrap();
                self.0 = (0..n * n).map(|cell| (cell / n, cell % n)).collect();
                self.r#move(row, col)
            }
            pub fn r#move(&mut self, row: i32, col: i32) -> (i32, i32) {
                self.0.retain(|&cell| cell != (row, col));
                self.0.remove(0)
            }
        }""",
    ),
}


def shell(line: str, folder: Path) -> str:
    done = subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    return done.stdout


def scores(command: str, folder: Path, seeds: int) -> list[str]:
    """None may be a forfeit."""
    printed = shell(command, folder)
    found = re.findall(r"^Seed = \d+, Score = (\d+)\.0$", printed, re.MULTILINE)
    assert len(found) == seeds, printed
    return found


def check_match(bot: str, folder: Path) -> float:
    """Under a clock, and from forced stones, with either colour."""
    command = f"pseudotonga-tester match {shlex.quote(bot)} builtin:random --ms 60000 --json"
    results = json.loads(shell(f"{command} --sizes 7,10 --pairs 2 --opening 3 --out match.jsonl", folder))["overall"]
    assert results["forfeits"] == [{}, {}] and results["wins"] == results["games"] == 8, results
    assert '"depth":1' in (folder / "match.jsonl").read_text()
    return float(results["margin"])


def check_undo(bot: str, folder: Path) -> None:
    """The bot leaves nothing to chance, so the same move must get the same answer after an undo."""
    command = ["pseudotonga-tester", "play", "-exec", bot]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split("/")[2]

            table = {"game": ""}

            def act(action: object) -> Any:
                connection = HTTPConnection(address)
                connection.request("POST", "/api/play", json.dumps({"game": table["game"], "action": action}))
                state = json.load(connection.getresponse())
                assert "error" not in state and state["forfeit"] is None, state
                assert bot in state["setup"]["opponent"], state
                table.update(state)
                return state["moves"]

            def exchange(cell: int) -> Any:
                act({"move": {"cell": cell, "us": 1}})
                return act("reply")

            act("open")
            opening, played = exchange(27), exchange(35)
            assert act("undo") == opening
            assert exchange(35) == played and len(played) == 4
        finally:
            server.terminate()


def check_python_files(folder: Path) -> None:
    """An edit that keeps a file's size and time is seen, and an entry may have any name."""
    entry, helper = folder / "bot_v1.2.py", folder / "params.py"
    for digit in "12":
        helper.write_text(f"COL = {digit}")
        entry.write_text(f"from params import COL\nclass PseudoTonga:\n    init = lambda *_: ({digit}, COL)")
        for path in (entry, helper):
            os.utime(path, (1e9, 1e9))
        assert shell(f"echo 6 -1 -1 | python3 main.py {entry.name}", folder) == f"{digit} {digit}\n"


def check_rebuild(command: str, root: Path) -> None:
    """A jar holds the time of its build, which must not make one source two bots."""
    for flags in ("1,2 --out a.jsonl", "1,3 --out a.jsonl --resume", "1,3 --out b.jsonl"):
        shell(command.replace("1,10", f"{flags} -N 6"), root)
    assert "the same games" in shell("pseudotonga-tester compare java/a.jsonl java/b.jsonl", root)


def check(language: str, root: Path) -> tuple[list[str], list[str]]:
    """Gives some scores as the starter comes, and with its two numbers set."""
    command = shell(f"pseudotonga-tester new {language} {language}", root)
    plain = scores(command, root, 10)
    words = shlex.split(command)
    bot, folder = words[words.index("-exec") + 1], root / language
    changed = scores(f"pseudotonga-tester run -exec 'env BLOCK=2.5 CENTRE=-9 {bot}' -seed 1,3", folder, 3)
    assert changed != plain[:3]
    margin = check_match(bot, folder)
    check_undo(bot, folder)
    if language == "java":
        check_rebuild(command, root)
    name, entry = OLD_ENTRIES[language]
    (folder / name).write_text(entry, encoding="utf-8")
    # The Java machine has a log of its own, which goes to standard output before any class is loaded.
    scores("export JAVA_TOOL_OPTIONS=-verbose:gc; " + command.replace("-seed 1,10", "-seed 1,2 -N 6"), root, 2)
    print(f"{language}: ten seeds, a margin of {margin:+.2f} over random, an undo, and an old entry")
    return plain, changed


def main(tester: str) -> None:
    os.environ["PATH"] = str(Path(tester).resolve().parent) + os.pathsep + os.environ["PATH"]
    os.environ["LC_ALL"] = "C"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as root:
        results = [check(language, Path(root)) for language in OLD_ENTRIES]
        assert all(result == results[0] for result in results), f"the four are not one bot: {results}"
        check_python_files(Path(root) / "python")


if __name__ == "__main__":
    main(*sys.argv[1:])
