"""The settings of a training run, from a TOML file."""

import hashlib
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    TypeAdapter,
    ValidationError,
)

from .errors import UserError
from .native import library
from .shape import MASKS, MAX_BLOCKS, Shape

VERSION = 3
# An early round has this many times the games, which cost about as much as another round's.
EARLY_GAMES = 3
ONE_PLY = {"deep_share": 1.0, "deep_candidates": 5, "deep_plies": 1}
# While the network changes quickly, the window is this part of the run so far, or these few rounds.
WINDOW_PART, LEAST_WINDOW = 0.25, 4
MOST_LEGS, MOST_SERVERS = 100, 50
# The readings of the contest's statement, with most games for the likeliest.
USUAL_SERVERS = {"liberties": 7, "contacts": 1, "boundary": 1, "squares": 1}

# A `Literal` alone takes `true` for 1.
WHOLE = BeforeValidator(TypeAdapter(StrictInt).validate_python)

Table = dict[str, Any]
Share = Annotated[float, Field(ge=0, le=1)]
# The keys of a TOML table are text.
Side = Annotated[int, Field(ge=4, le=16, strict=False)]
Server = Annotated[str, AfterValidator(library.checked_server)]
Weight = Annotated[int, Field(ge=1, le=1000)]


class Leg(BaseModel):
    """The settings for some rounds. `scripts/recipes/default.toml` says what each means."""

    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", allow_inf_nan=False)

    seed: int = Field(ge=0, lt=2**32)
    blocks: int = Field(ge=1, le=MAX_BLOCKS)
    bits: Annotated[Literal[8, 16], WHOLE]
    second_taps: Annotated[Literal[1, 5, 9], WHOLE]
    rounds: int = Field(ge=1, le=100_000)
    early_rounds: int = Field(ge=0, le=100_000)
    games: dict[Side, Annotated[int, Field(ge=2, le=100_000)]] = Field(min_length=1)
    shallow_share: Share
    server_share: Share
    servers: dict[Server, Weight] = Field(default=USUAL_SERVERS, min_length=1, max_length=MOST_SERVERS)
    fixed_ties: Share
    straying: float = Field(default=0, ge=0, le=0.5)
    strangers: Share = 0
    deep_share: float = Field(ge=0.01, le=1)
    deep_candidates: int = Field(ge=2, le=library.CANDIDATES)
    deep_plies: int = Field(ge=1, le=12)
    quick_candidates: int = Field(ge=1, le=library.CANDIDATES)
    exploration: Share
    td_lambda: Share
    exact_cells: int = Field(ge=0, le=24)
    window: int = Field(ge=1, le=1000)
    window_grows: bool = True
    steps: int = Field(ge=1, le=100_000)
    batch: int = Field(ge=1, le=65_536)
    learning_rate: Share
    cooldown: Share
    weight_decay: Share
    averaging: float = Field(ge=0, le=0.9999)
    value_weight: float = Field(ge=0, le=100)
    fate_weight: float = Field(ge=0, le=100)
    gate_pairs: int = Field(ge=1, le=1_000_000)
    gate_nodes: int = Field(ge=1, le=1_000_000)

    @property
    def shape(self) -> Shape:
        return Shape(self.blocks, self.bits, (MASKS[9], MASKS[self.second_taps]))

    def for_games(self, number: int) -> Self:
        """The settings of that round's games."""
        if number > self.early_rounds:
            return self
        games = {side: EARLY_GAMES * count for side, count in self.games.items()}
        return self.model_copy(update={"games": games, **ONE_PLY})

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


@dataclass(frozen=True)
class Recipe:
    legs: tuple[Leg, ...]

    @property
    def last(self) -> Leg:
        return self.legs[-1]

    def leg(self, number: int) -> Leg:
        """The leg that round `number` is in."""
        return next((leg for leg in self.legs if number <= leg.rounds), self.last)


class File(BaseModel):
    """A recipe as it is written. Its other keys are the settings of the first leg."""

    model_config = ConfigDict(strict=True, extra="allow")

    version: int = Field(ge=1, le=VERSION)
    legs: list[Table] = Field(default=[], max_length=MOST_LEGS)


def load(path: Path) -> Recipe:
    place = str(path)
    try:
        file = File.model_validate(tomllib.loads(library.read_text(path)))
        settings: Table = {}
        legs: list[Leg] = []
        for number, changes in enumerate(upgraded(file, path)):
            place = f"{path}, in `[[legs]]` number {number}" if number else place
            settings |= changes
            legs.append(Leg.model_validate(settings))
            if number:
                check_sequel(*legs[-2:])
    except ValidationError as error:
        faults = (f"`{'.'.join(map(str, fault['loc']))}`: {fault['msg']}" for fault in error.errors())
        raise UserError(f"{place}: {'; '.join(faults)}") from None
    except ValueError as error:
        raise UserError(f"{place}: {error}") from None
    return Recipe(tuple(legs))


def check_sequel(before: Leg, after: Leg) -> None:
    if after.shape != before.shape:
        raise ValueError("`blocks`, `bits` and `second_taps` hold for the whole run")
    if after.rounds <= before.rounds:
        raise ValueError(f"`rounds` counts from the start of the run, so it must be above {before.rounds}")


def upgraded(file: File, path: Path) -> list[Table]:
    """The first leg's settings and each further leg's changes, as the present version has them."""
    tables = [file.model_extra or {}, *file.legs]
    if file.version == 1:
        games = {"early_rounds": 0, "server_share": 0, "fixed_ties": 0, "quick_candidates": 5, **ONE_PLY}
        tables[0] = {"bits": 16, "second_taps": 9, "window_grows": False, **games, **tables[0]}
    if file.version <= 2:
        for setting, method in (("teacher_share", "a teacher"), ("reanalysis", "reanalysis")):
            if any(table.get(setting) for table in tables):
                print(f"{path} asks for {method}, and the run goes on without", file=sys.stderr)
        retired = ("teacher_share", "teacher_blocks", "teacher_channels", "reanalysis")
        tables = [{name: value for name, value in table.items() if name not in retired} for table in tables]
    return tables
