"""The settings of a training run, from a TOML file."""

import dataclasses
import functools
import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .files import UserError
from .native import constant
from .shape import MASKS, MAX_BLOCKS, Shape

VERSION = 2
CANDIDATES = constant("CANDIDATES")
# An early round has this many times the games, which cost about as much as another round's.
EARLY_GAMES = 3
ONE_PLY: dict[str, Any] = {"deep_share": 1, "deep_candidates": 5, "deep_plies": 1}
# While the network changes quickly, the window is this part of the run so far, or these few rounds.
WINDOW_PART, LEAST_WINDOW = 0.25, 4
MOST_LEGS = 100
OPTIONAL = {"straying": 0, "strangers": 0}
# A checkpoint is made for one pair of networks, so no leg can change these.
WHOLE_RUN = {"blocks", "bits", "second_taps", "teacher_share", "teacher_blocks", "teacher_channels"}
# What a recipe of version 1 means by the settings that it lacks.
VERSION_1 = {
    "bits": 16,
    "second_taps": 9,
    "early_rounds": 0,
    "server_share": 0,
    "fixed_ties": 0,
    **ONE_PLY,
    "quick_candidates": 5,
    "reanalysis": 0,
    "teacher_share": 0,
    "teacher_blocks": 1,
    "teacher_channels": 32,
}


def within(least: float, most: float) -> Any:
    return dataclasses.field(metadata={"range": (least, most)})


def one_of(*values: int) -> Any:
    return dataclasses.field(metadata={"range": (min(values), max(values)), "values": values})


@dataclass(frozen=True)
class Recipe:
    """`scripts/recipes/full.toml` says what each setting means."""

    seed: int = within(0, 2**32 - 1)
    blocks: int = within(1, MAX_BLOCKS)
    bits: int = one_of(8, 16)
    second_taps: int = one_of(*MASKS)
    rounds: int = within(1, 100_000)
    early_rounds: int = within(0, 100_000)
    games: dict[int, int] = within(2, 100_000)
    shallow_share: float = within(0, 1)
    server_share: float = within(0, 1)
    fixed_ties: float = within(0, 1)
    straying: float = within(0, 0.5)
    strangers: float = within(0, 1)
    deep_share: float = within(0.01, 1)
    deep_candidates: int = within(2, CANDIDATES)
    deep_plies: int = within(1, 12)
    quick_candidates: int = within(1, CANDIDATES)
    reanalysis: float = within(0, 1)
    exploration: float = within(0, 1)
    td_lambda: float = within(0, 1)
    exact_cells: int = within(0, 24)
    window: int = within(1, 1000)
    steps: int = within(1, 100_000)
    batch: int = within(1, 65_536)
    learning_rate: float = within(0, 1)
    cooldown: float = within(0, 1)
    weight_decay: float = within(0, 1)
    averaging: float = within(0, 0.9999)
    value_weight: float = within(0, 100)
    fate_weight: float = within(0, 100)
    teacher_share: float = within(0, 1)
    teacher_blocks: int = within(1, MAX_BLOCKS)
    teacher_channels: int = within(8, 256)
    gate_pairs: int = within(1, 1_000_000)
    gate_nodes: int = within(1, 1_000_000)
    # This is no setting: version 1 always uses its whole window.
    window_grows: bool = True
    # The settings once these `rounds` are done.
    next_leg: "Recipe | None" = None

    @property
    def last_round(self) -> int:
        return self.next_leg.last_round if self.next_leg else self.rounds

    def leg(self, number: int) -> "Recipe":
        """The leg that round `number` is in."""
        return self.next_leg.leg(number) if self.next_leg and number > self.rounds else self

    @property
    def shape(self) -> Shape:
        return Shape(self.blocks, self.bits, (MASKS[9], MASKS[self.second_taps]))

    @property
    def teacher(self) -> Shape | None:
        return Shape(self.teacher_blocks, channels=self.teacher_channels) if self.teacher_share else None

    def for_round(self, number: int) -> "Recipe":
        """The settings of that round's games."""
        if number > self.early_rounds:
            return self
        games = {side: EARLY_GAMES * count for side, count in self.games.items()}
        return dataclasses.replace(self, games=games, **ONE_PLY)

    def oldest_round(self, number: int) -> int:
        """The first of the rounds that round `number` learns from."""
        grown = max(LEAST_WINDOW, int(WINDOW_PART * number)) if self.window_grows else number
        return max(1, number + 1 - min(self.window, grown))

    def seed_for(self, *purpose: object) -> int:
        """A seed that depends only on the recipe's and on what it is for."""
        digest = hashlib.sha256(repr((self.seed, *purpose)).encode()).digest()
        return int.from_bytes(digest[:8], "little")

    def rows(self, side: int) -> int:
        """A size's part of a batch, which is its part of a round's positions."""
        positions = {size: count * size * size for size, count in self.games.items()}
        return max(1, round(self.batch * positions[side] / sum(positions.values())))

    def rate(self, progress: float) -> float:
        """The learning rate, when this part of the run is done."""
        warmed = min(1.0, 0.1 + progress * self.rounds)
        return self.learning_rate * warmed * min(1.0, (1 - progress) / max(self.cooldown, 1e-9))


def load(path: Path) -> Recipe:
    data = path.read_bytes()
    try:
        encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
        return parse(tomllib.loads(data.decode(encoding)))
    except ValueError as error:
        raise UserError(f"{path}: {error}") from None


def parse(table: dict[str, Any]) -> Recipe:
    version = table.pop("version", None)
    if type(version) is not int or not 1 <= version <= VERSION:
        raise ValueError(f"it needs `version = {VERSION}`, or 1")
    changes = table.pop("legs", [])
    if not (isinstance(changes, list) and all(isinstance(change, dict) for change in changes)):
        raise ValueError("each further leg starts with a line `[[legs]]`")
    if len(changes) > MOST_LEGS:
        raise ValueError(f"it has more than {MOST_LEGS} `[[legs]]`")
    table = OPTIONAL | (VERSION_1 if version == 1 else {}) | table
    legs = [parse_leg(table, version)]
    for number, change in enumerate(changes, 1):
        table |= change
        try:
            legs.append(parse_leg(table, version))
            if fixed := change.keys() & WHOLE_RUN:
                raise ValueError(f"`{min(fixed)}` holds for the whole run, and belongs before the first `[[legs]]`")
            if legs[-1].rounds <= legs[-2].rounds:
                raise ValueError(f"`rounds` counts from the start of the run, so it must be above {legs[-2].rounds}")
        except ValueError as error:
            raise ValueError(f"in `[[legs]]` number {number}, {error}") from None
    return functools.reduce(lambda later, leg: dataclasses.replace(leg, next_leg=later), reversed(legs))


def parse_leg(settings: dict[str, Any], version: int) -> Recipe:
    table = dict(settings)
    fields = {field.name: field for field in dataclasses.fields(Recipe) if field.metadata}
    if unknown := table.keys() - fields.keys():
        raise ValueError(f"there is no setting `{min(unknown)}`")
    if missing := fields.keys() - table.keys():
        raise ValueError(f"`{min(missing)}` is missing")
    games = table.pop("games")
    if not (isinstance(games, dict) and games and games.keys() <= {str(side) for side in range(4, 17)}):
        raise ValueError("`games` needs a count for one or more sizes from 4 to 16")
    for name, value in [*table.items(), *(("games", count) for count in games.values())]:
        least, most = fields[name].metadata["range"]
        kinds, noun = ((int, float), "number") if fields[name].type is float else ((int,), "whole number")
        if (values := fields[name].metadata.get("values")) and (type(value) is not int or value not in values):
            raise ValueError(f"`{name}` takes one of {', '.join(map(str, values))}, not {value!r}")
        if type(value) not in kinds or not least <= value <= most:
            raise ValueError(f"`{name}` takes a {noun} from {least} to {most}, not {value!r}")
    return Recipe(games={int(side): count for side, count in games.items()}, window_grows=version > 1, **table)
