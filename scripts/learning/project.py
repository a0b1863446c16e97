"""The parts of the project that the stages use."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from .files import UserError

ROOT = Path(__file__).resolve().parents[2]
SHIPPED_WEIGHTS = ROOT / "src/eval/network.weights"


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
