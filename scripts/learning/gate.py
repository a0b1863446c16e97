"""The stage that decides, by the tester's sequential tests, whether new weights are kept."""

import hashlib
import itertools
import shlex
from enum import Enum
from pathlib import Path

from . import project, weights
from .errors import UserError
from .native import library
from .recipe import USUAL_SERVERS, Leg
from .run import Run

# The tests tell a margin of this size from none.
STEP = 0.01
CONTEST_SIZES = range(6, 17, 2)


class Result(Enum):
    GAIN = "a gain"
    LEVEL = "no loss"
    DOUBT = "a loss is not ruled out"


def contests(leg: Leg) -> dict[str, list[str]]:
    """The opponents that both networks meet in each contest. With none, they meet each other.

    The likeliest server has a contest to itself, so that no gain elsewhere can hide a loss there.
    """
    likeliest, *others = (shlex.join(["builtin:server", server]) for server in USUAL_SERVERS | leg.servers)
    return {
        "against liberties": [likeliest],
        "against the other servers": others,
        "against the family": ["builtin:shallow"],
        "head to head": [],
    }


def sizes(leg: Leg, incumbent: Path) -> list[int]:
    """The shipped weights play every board of the contest, whichever the recipe has trained on."""
    return sorted({*leg.games, *(CONTEST_SIZES if incumbent.samefile(project.SHIPPED_WEIGHTS) else ())})


def challenge(run: Run, incumbent: Path) -> bool:
    """Puts the candidate in the incumbent's place if it gains in one contest and loses in none."""
    if not run.candidate.exists():
        raise UserError(f"there is no {run.candidate}: run the stage quantise first")
    for path in (run.candidate, incumbent):
        weights.load(path)
    new, old = run.candidate.read_bytes(), incumbent.read_bytes()
    if new == old:
        print(f"{incumbent} is the candidate already")
        return True
    if not is_better(run, incumbent):
        print(f"{incumbent} stays as it is")
        return False
    if (run.candidate.read_bytes(), incumbent.read_bytes()) != (new, old):
        raise UserError(f"{run.candidate} or {incumbent} changed during the tests: run the stage gate again")
    names = itertools.chain(["replaced.weights"], (f"replaced-{number}.weights" for number in itertools.count(2)))
    spare = next(path for name in names if not (path := run.folder / name).exists())
    library.write_whole(spare, old)
    library.write_whole(incumbent, new)
    print(f"{incumbent} now holds the candidate; the old weights are in {spare}")
    return True


def is_better(run: Run, incumbent: Path) -> bool:
    results = []
    for name, opponents in contests(run.recipe.last).items():
        results.append(contest(run, incumbent, opponents))
        print(f"{name}: {results[-1].value}", flush=True)
        if results[-1] is Result.DOUBT:
            return False
    return Result.GAIN in results


def contest(run: Run, incumbent: Path, opponents: list[str]) -> Result:
    if accepts(run, incumbent, opponents, f"0,{STEP}"):
        return Result.GAIN
    return Result.LEVEL if accepts(run, incumbent, opponents, f"{-STEP},0") else Result.DOUBT


def accepts(run: Run, incumbent: Path, opponents: list[str], hypotheses: str) -> bool:
    """Whether a sequential test accepts the higher of two margins."""
    leg, files = run.recipe.last, (run.candidate.resolve(), incumbent.resolve())
    players = [shlex.join(["builtin:bot", f"--nodes={leg.gate_nodes}", f"--weights={path}"]) for path in files]
    options = [
        "--names=candidate,incumbent",
        f"--sizes={','.join(map(str, sizes(leg, incumbent)))}",
        f"--pairs={leg.gate_pairs}",
        f"--seed={leg.seed_for('gate', hypotheses) % 2**32}",
        f"--sprt={hypotheses}",
        *(["--versus", *opponents] if opponents else []),
    ]
    # Only the very same test may resume from these records.
    digests = [hashlib.sha256(path.read_bytes()).digest() for path in (project.tester(), *files)]
    identity = hashlib.sha256(repr([players, options, digests]).encode()).hexdigest()
    status, overall = project.match(*players, f"--out={run.folder}/gate-{identity[:12]}.jsonl", "--resume", *options)
    print(f"testing {hypotheses}: margin {overall['margin']:+.4f} in {overall['pairs']} pairs", flush=True)
    return status == project.ACCEPTED
