"""What the tests share."""

import argparse
import contextlib
import io
import re
import tempfile
import unittest
from pathlib import Path

import torch

from .. import parameters, project, stages
from ..shape import Shape
from ..weights import Weights

TOY = project.ROOT / "scripts/recipes/toy.toml"
TOY_SHAPE = Shape(1, 8, (0b111_111_111, 0b000_010_000))
CPU = torch.device("cpu")


def untrained(shape: Shape, seed: int = 1) -> Weights:
    return Weights(shape, parameters.initial(shape, seed))


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="it's a run ")))
        self.incumbent = self.folder / "incumbent.weights"
        self.log = self.enterContext(contextlib.redirect_stderr(io.StringIO()))

    def perform(self, stage: str, run: str, shard: tuple[int, int] | None = None, **changes: object) -> int:
        """Runs a stage of the toy recipe, cut to two rounds."""
        kept, legs, text = changes.pop("progress", None), changes.pop("legs", ""), TOY.read_text()
        for name, value in {"rounds": 2, "steps": 2, "games": "{ 6 = 20, 7 = 6 }", **changes}.items():
            text = re.sub(rf"(?m)^{name} = .*\n", "", text) + f"{name} = {value}\n"
        (settings := self.folder / "short.toml").write_text(f"{text}{legs}")
        args = argparse.Namespace(stage=stage, recipe=settings, run=self.folder / run, start=None, shard=shard)
        args.minutes, args.incumbent, args.progress = 10, self.incumbent, kept
        return stages.perform(args)

    def play_round(self, run: str, **changes: object) -> None:
        for stage in ("generate", "train"):
            self.perform(stage, run, None, **changes)
