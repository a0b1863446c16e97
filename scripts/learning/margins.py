"""Matches whose margins go into the tables of docs/strength.md."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from . import project
from .errors import UserError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# What an opponent with a clock gets. The servers ignore it.
OPPONENT_MS = 1000


@dataclass(frozen=True)
class Margin:
    mean: float
    # At 95%. One pair, or one that only repeats, has none.
    error: float | None
    forfeits: int

    def __str__(self) -> str:
        error = "" if self.error is None else f" ± {self.error:.3f}"
        forfeits = f" ({self.forfeits} forfeited)" if self.forfeits else ""
        return f"{round(self.mean, 3) + 0.0:.3f}{error}{forfeits}".replace("-", "−")


def exit_status(work: Callable[[], None]) -> int:
    """Does a script's work, and reports what went wrong in one line."""
    try:
        work()
    except (UserError, OSError, ModuleNotFoundError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def whole_numbers(text: str) -> list[int]:
    return [int(part) for part in text.split(",")]


def picture(text: str) -> Path:
    """The path of a plot, checked before the matches and not after them."""
    from matplotlib.backend_bases import FigureCanvasBase

    path = Path(text)
    if not os.access(path.parent, os.W_OK):
        raise argparse.ArgumentTypeError(f"cannot write in {path.parent}")
    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise argparse.ArgumentTypeError(f"{path.name} is no kind of picture: try .png")
    return path


def save_picture(figure: "Figure", path: Path) -> None:
    # Only those who draw wait for the library to be built.
    from .native import library

    drawn = io.BytesIO()
    figure.savefig(drawn, format=path.suffix[1:].lower(), dpi=80)
    library.write_whole(path, drawn.getvalue())


def measure(first: str, second: str, *options: str) -> Margin:
    """The margin of one built-in player, with its options, over another."""
    _, overall = project.match(f"builtin:{first}", f"builtin:{second}", f"--out={os.devnull}", *options)
    forfeits = sum(sum(causes.values()) for causes in overall.get("forfeits", []))
    return Margin(overall["margin"], overall["error95"], forfeits)


def against(opponent: str, *, bot: str = "bot", ms: int, size: int, pairs: int, seed: int) -> Margin:
    """The bot's margin. A server's games start from the empty board, as in the contest."""
    opening = 0 if opponent.startswith(("server", "shallow")) else 4
    options = [f"--ms={ms},{OPPONENT_MS}", f"--opening={opening}", f"--sizes={size}", f"--pairs={pairs}"]
    return measure(bot, opponent, *options, f"--seed={seed}")


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells: str) -> None:
    print_row(cells)
    print("|" + "---|" * len(cells))
