"""The bot. It takes the cell that is worth most at once: to itself, or to the opponent."""

import os

# Two numbers to tune, which the environment can set: what a point that is kept from the opponent
# is worth, and what each step from the edge is worth.
BLOCK = float(os.environ.get("BLOCK", 1))
CENTRE = float(os.environ.get("CENTRE", 0))

Cell = tuple[int, int]


def neighbours(cell: Cell) -> list[Cell]:
    row, col = cell
    return [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]


class Side:
    """The stones of one player."""

    def __init__(self) -> None:
        self.group_of: dict[Cell, frozenset[Cell]] = {}

    def groups_beside(self, cell: Cell) -> set[frozenset[Cell]]:
        return {self.group_of[near] for near in neighbours(cell) if near in self.group_of}

    def gain(self, cell: Cell) -> int:
        """The points that a stone on this cell would add."""
        areas = [len(group) for group in self.groups_beside(cell)]
        return (1 + sum(areas)) ** 2 - sum(area**2 for area in areas)

    def place(self, cell: Cell) -> None:
        group = frozenset([cell]).union(*self.groups_beside(cell))
        self.group_of.update(dict.fromkeys(group, group))


class PseudoTonga:
    def __init__(self) -> None:
        self.mine, self.theirs = Side(), Side()
        self.size = 0
        self.cells: list[Cell] = []
        self.nodes = 0
        self.time_left_ms = 0

    def init(self, N: int, row: int, col: int) -> Cell:
        """The first turn. row and col are the opponent's move, or -1 if there is none."""
        self.size = N
        self.cells = [(r, c) for r in range(N) for c in range(N)]
        return self.move(row, col)

    def move(self, row: int, col: int) -> Cell:
        """Every later turn. Both return the bot's move as (row, col)."""
        if row >= 0:
            self.theirs.place((row, col))
        empty = [cell for cell in self.cells if cell not in self.mine.group_of and cell not in self.theirs.group_of]
        self.nodes = len(empty)
        best = max(empty, key=self.worth)
        self.mine.place(best)
        return best

    def worth(self, cell: Cell) -> float:
        from_edge = min(min(cell), self.size - 1 - max(cell))
        return self.mine.gain(cell) + BLOCK * self.theirs.gain(cell) + CENTRE * from_edge

    # The contest had none of the next three, and main.py does without those that are missing.

    def forced_stone(self, row: int, col: int, mine: bool) -> None:
        """A stone of a forced opening, before init."""
        (self.mine if mine else self.theirs).place((row, col))

    def set_time_left(self, ms: int) -> None:
        """The time that is left for the whole game, before each turn. A search would share it out."""
        self.time_left_ms = ms

    def search_info(self) -> str:
        """What to log about the move just chosen. The tester keeps depth, nodes and margin."""
        return f"depth 1 nodes {self.nodes} left {self.time_left_ms}"
