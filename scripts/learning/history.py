"""The losses and margins of each round, as a line of progress, a table and a plot."""

import csv
import io
import math
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from .losses import LOSSES
from .margins import save_picture
from .native import library
from .shape import SHALLOW_STYLES

Row = dict[str, float]
FAMILY = [f"margin_{style}" for style in range(SHALLOW_STYLES)]
MARGINS = [*FAMILY, "margin_liberties", "margin_contacts", "margin_boundary"]


def rows(number: int, losses: dict[int, Row], margins: dict[int, list[float]]) -> list[Row]:
    """One for each size. The margins of games that another command played are not known."""
    unknown = [math.nan] * len(MARGINS)
    return [
        {"round": number, "size": side, **row, **dict(zip(MARGINS, margins.get(side, unknown), strict=True))}
        for side, row in losses.items()
    ]


def mean(some: Iterable[Row], *columns: str) -> float:
    known = [row[column] for row in some for column in columns if not math.isnan(row.get(column, math.nan))]
    return statistics.fmean(known) if known else math.nan


def are_of_one_run(first: Sequence[Row], second: Sequence[Row]) -> bool:
    """Whether one goes on from the other."""
    return all(one["value"] == other["value"] for one, other in zip(first, second, strict=False))


def summary(latest: Sequence[Row]) -> str:
    parts = [f"{name} loss {mean(latest, f'validation_{name}'):.3f}" for name in LOSSES]
    if not math.isnan(margin := mean(latest, *FAMILY)):
        parts.append(f"margin over the family {margin:.3f}")
    return ", ".join(parts)


def write(history: Sequence[Row], folder: Path) -> None:
    if not history:
        return
    write_table(history, folder / "history.csv")
    save_picture(plot(history), folder / "loss.png")


def write_table(history: Sequence[Row], path: Path) -> None:
    text = io.StringIO()
    table = csv.DictWriter(text, {column: None for row in history for column in row}, "nan", lineterminator="\n")
    table.writeheader()
    table.writerows({column: round(figure, 4) for column, figure in row.items()} for row in history)
    library.write_whole(path, text.getvalue().encode())


def plot(history: Sequence[Row]) -> Figure:
    by_round: dict[float, list[Row]] = {}
    for row in history:
        by_round.setdefault(row["round"], []).append(row)
    panels = {f"{name} loss": {"training": name, "validation": f"validation_{name}"} for name in LOSSES}
    panels["margin over each style"] = {column.removeprefix("margin_"): column for column in MARGINS}
    figure = Figure(figsize=(13, 3.2), layout="constrained")
    for index, (title, curves) in enumerate(panels.items()):
        axes = figure.add_subplot(1, len(panels), index + 1, title=title, xlabel="round")
        for label, column in curves.items():
            axes.plot(list(by_round), [mean(some, column) for some in by_round.values()], label=label, linewidth=1)
        axes.legend()
    return figure
