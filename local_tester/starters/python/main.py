"""The protocol: turns from standard input go to the class PseudoTonga, and its moves to standard output.

usage: main.py [PseudoTonga.py]

Only that class's init and move are required. Naming its file lets the tester tell one version from another.
"""

import os
import sys
import time
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO


def serve(bot: Any, moves: TextIO) -> None:
    words = (word for line in sys.stdin for word in line.split())
    size, stones = int(next(words, 0)), 0
    opening: list[tuple[int, int]] = []
    time_left_ms = 20_000.0
    for word in words:
        if word == "stone":
            opening.append((int(next(words)), int(next(words))))
            continue
        if word == "clock":
            limit, used = int(next(words)), int(next(words))
            time_left_ms = limit - used
            continue
        row, col = int(word), int(next(words))
        start = time.perf_counter()
        is_first_turn = stones == 0
        stones += len(opening) + (row >= 0)
        if stones == size * size:
            return

        if opening and not hasattr(bot, "forced_stone"):
            sys.exit("this bot has no forced_stone, so a match needs --opening 0")
        for index, stone in enumerate(opening):
            # The colours alternate, and the next stone is the bot's.
            bot.forced_stone(*stone, index % 2 == stones % 2)
        opening.clear()
        if hasattr(bot, "set_time_left"):
            bot.set_time_left(int(time_left_ms))

        reply = bot.init(size, row, col) if is_first_turn else bot.move(row, col)
        stones += 1

        if hasattr(bot, "search_info"):
            # As in "info depth 1 nodes 35". It must come before the move.
            print("info", bot.search_info(), file=sys.stderr, flush=True)
        # The tester waits in vain for a move that stays in the buffer.
        print(reply[0], reply[1], file=moves, flush=True)
        time_left_ms -= 1000 * (time.perf_counter() - start)
        if stones == size * size:
            return


def reserve_output() -> TextIO:
    """Keeps standard output for the moves. What the bot, a library or a child prints goes to standard error."""
    moves = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return moves


def load(entry: Path) -> ModuleType:
    """Runs the file as it is now. Python's saved bytecode misses a change within a second of the last."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(entry.parent))
    module = ModuleType(entry.stem.replace(".", "_"))
    module.__file__ = str(entry)
    sys.modules.setdefault(module.__name__, module)
    exec(compile(entry.read_bytes(), entry, "exec"), vars(module))
    return module


def main() -> None:
    entry = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("PseudoTonga.py")
    moves = reserve_output()
    serve(load(entry).PseudoTonga(), moves)


if __name__ == "__main__":
    main()
