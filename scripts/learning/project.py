"""The parts of the project that the stages use."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from .files import UserError

ROOT = Path(__file__).resolve().parents[2]
SHIPPED_WEIGHTS = ROOT / "src/eval/network.weights"
# The tester's exit statuses. Without a sequential test, a finished match has the first.
ACCEPTED, REJECTED, UNDECIDED, INTERRUPTED = 0, 1, 3, 130


@functools.cache
def built(name: str) -> Path:
    """A file of the release build. Without cargo, as on a borrowed machine, it must be there already."""
    path = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / name
    if shutil.which("cargo"):
        command = ["cargo", "build", "--release", "--quiet", "--manifest-path", str(ROOT / "Cargo.toml")]
        if subprocess.run([*command, "--workspace"]).returncode != 0:
            raise UserError("cargo could not build the project")
    if not path.exists():
        raise UserError(f"there is no {path}, and no cargo to build it")
    return path


def match(*arguments: str) -> tuple[int, dict[str, Any]]:
    """Has the tester play a match, and gives its exit status and its figures over all sizes."""
    command = [str(built("pseudotonga-tester")), "match", "--json", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode == INTERRUPTED:
        raise KeyboardInterrupt
    if done.returncode not in (ACCEPTED, REJECTED, UNDECIDED):
        raise UserError(f"the tester failed with status {done.returncode}")
    return done.returncode, json.loads(done.stdout)["overall"]
