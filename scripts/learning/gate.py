"""The stage that decides, by the tester's sequential tests, whether new weights are kept."""

import hashlib
import shlex
from enum import Enum
from pathlib import Path

from . import project, weights
from .files import UserError, write_whole
from .run import Run

# The tests tell a margin of this size from none.
STEP = 0.01
CONTESTS = {"head to head": [], "against the family": ["--versus", "builtin:shallow"]}


class Result(Enum):
    GAIN = "a gain"
    LEVEL = "no loss"
    DOUBT = "a loss is not ruled out"


def challenge(run: Run, incumbent: Path) -> bool:
    """Puts the candidate in the incumbent's place if it gains in one contest and loses in neither."""
    if not run.candidate.exists():
        raise UserError(f"there is no {run.candidate}: run the stage quantise first")
    for path in (run.candidate, incumbent):
        weights.load(path)
    if run.candidate.read_bytes() == incumbent.read_bytes():
        print(f"{incumbent} is the candidate already")
        return True
    results = []
    for name in CONTESTS:
        results.append(contest(run, incumbent, name))
        print(f"{name}: {results[-1].value}")
        if results[-1] is Result.DOUBT:
            break
    if Result.GAIN not in results or Result.DOUBT in results:
        print(f"{incumbent} stays as it is")
        return False
    write_whole(run.folder / "replaced.weights", incumbent.read_bytes())
    write_whole(incumbent, run.candidate.read_bytes())
    print(f"{incumbent} now holds the candidate; the old weights are in {run.folder / 'replaced.weights'}")
    return True


def contest(run: Run, incumbent: Path, name: str) -> Result:
    if accepts(run, incumbent, name, f"0,{STEP}"):
        return Result.GAIN
    return Result.LEVEL if accepts(run, incumbent, name, f"{-STEP},0") else Result.DOUBT


def accepts(run: Run, incumbent: Path, name: str, hypotheses: str) -> bool:
    """Whether a sequential test accepts the higher of two margins."""
    recipe, tester = run.recipe, project.built("pseudotonga-tester")
    files = (run.candidate.resolve(), incumbent.resolve())
    players = [shlex.join(["builtin:bot", f"--nodes={recipe.gate_nodes}", f"--weights={path}"]) for path in files]
    options = [
        "--names=candidate,incumbent",
        f"--sizes={','.join(map(str, recipe.games))}",
        f"--pairs={recipe.gate_pairs}",
        f"--seed={recipe.seed_for('gate', hypotheses) % 2**32}",
        f"--sprt={hypotheses}",
        *CONTESTS[name],
    ]
    # Only the very same test may resume from these records.
    identity = repr([players, options, *(hashlib.sha256(path.read_bytes()).digest() for path in (tester, *files))])
    records = run.folder / f"gate-{hashlib.sha256(identity.encode()).hexdigest()[:12]}.jsonl"
    status, overall = project.match(*players, f"--out={records}", "--resume", *options)
    print(f"{name}, testing {hypotheses}: margin {overall['margin']:+.4f} in {overall['pairs']} pairs")
    return status == project.ACCEPTED
