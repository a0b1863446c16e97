"""The parts of the project that the stages use, built from the sources as they are now."""

import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from .errors import UserError

ROOT = Path(__file__).resolve().parents[2]
SHIPPED_WEIGHTS = ROOT / "src/eval/network.weights"
DEFAULT_RECIPE = ROOT / "scripts/recipes/default.toml"
SOURCES = ("Cargo.*", "src/**/*.rs", "src/**/*.weights", "*/src/**/*.rs", "scripts/learning/trainer/src/**/*.rs")
# The tester's exit statuses. Without a sequential test, a finished match has the first.
ACCEPTED, REJECTED, UNDECIDED, INTERRUPTED = 0, 1, 3, 130


@functools.cache
def tester() -> Path:
    return built("pseudotonga-tester", "build", "--workspace")


def library() -> Path:
    """The `trainer` crate as a Python module, whose calls the interpreter that loads it resolves."""
    command = ["rustc", "--package=trainer", "--features=python", "--crate-type=cdylib"]
    if sys.platform == "darwin":
        return built("libtrainer.dylib", *command, "--", "-Clink-arg=-undefined", "-Clink-arg=dynamic_lookup")
    return built("libtrainer.so", *command)


def built(name: str, verb: str, *options: str) -> Path:
    """A file of the release build. Without cargo, as on a borrowed GPU, it must come from these very sources."""
    if not shutil.which("cargo"):
        path = ROOT / "target/release" / name
        if not (path.exists() and stamp(path).exists() and stamp(path).read_text() == fingerprint(path)):
            raise UserError(f"there is no cargo, and {path} is missing or was not built from these sources")
        return path
    command = ["cargo", verb, "--release", "--quiet", "--message-format=json-render-diagnostics", *options]
    environment = os.environ | {"PYO3_NO_PYTHON": "1", "PYO3_BUILD_EXTENSION_MODULE": "1"}
    done = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True, check=False)
    # Cargo's settings can move its output, and leave an old file in the usual place.
    made = (Path(file) for line in done.stdout.splitlines() for file in json.loads(line).get("filenames", []))
    found = next((path for path in made if path.name == name), None)
    if done.returncode != 0 or not found:
        raise UserError(f"cargo could not build {name}")
    stamp(found).write_text(fingerprint(found))
    return found


def stamp(product: Path) -> Path:
    return product.with_name(f"{product.name}.sha256")


def fingerprint(product: Path) -> str:
    """Of a built file together with the sources."""
    sources = sorted(path for pattern in SOURCES for path in ROOT.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in (product, *sources))).hexdigest()


def match(*arguments: str) -> tuple[int, dict[str, Any]]:
    """Has the tester play a match, and gives its exit status and its figures over all sizes."""
    done = subprocess.run([tester(), "match", "--json", *arguments], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode == INTERRUPTED:
        raise KeyboardInterrupt
    if done.returncode not in (ACCEPTED, REJECTED, UNDECIDED):
        raise UserError(f"the tester failed with status {done.returncode}")
    return done.returncode, json.loads(done.stdout)["overall"]
