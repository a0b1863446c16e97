"""What it takes to replace the incumbent."""

import csv
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

from .. import project, weights
from ..errors import UserError
from ..shape import Shape
from .support import TOY, InFolder, untrained

OLD, NEW, NEWER = (weights.encode(untrained(Shape(1), seed)) for seed in range(3))


def is_without(opponent: str, match: str) -> bool:
    return opponent not in match


class Gate(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.candidate, self.replaced = (self.folder / f"run/{name}.weights" for name in ("candidate", "replaced"))
        self.candidate.parent.mkdir()
        self.incumbent.write_bytes(OLD)
        self.matches: list[str] = []

    def gate(self, wins: Callable[[str], bool], candidate: bytes = NEW, **changes: Any) -> int:
        """With a tester whose test accepts the higher margin if `wins` says so of its command line."""

        def match(*arguments: str) -> tuple[int, dict[str, float]]:
            self.matches.append(" ".join(arguments))
            return project.ACCEPTED if wins(self.matches[-1]) else project.REJECTED, {"margin": 0, "pairs": 12}

        self.candidate.write_bytes(candidate)
        with mock.patch.object(project, "match", match):
            return self.perform("gate", "run", **changes)

    def test_one_command_beats_random_weights_and_they_do_not_win_back(self) -> None:
        run = self.candidate.parent
        command = [project.ROOT / "scripts/learn", f"--recipe={TOY}", f"--run={run}", f"--incumbent={self.incumbent}"]
        subprocess.run([sys.executable, *map(str, command)], check=True)
        trained = self.candidate.read_bytes()
        self.assertEqual((self.incumbent.read_bytes(), self.replaced.read_bytes()), (trained, OLD))
        self.assertTrue(any("liberties" in path.read_text() for path in run.glob("gate-*.jsonl")))
        self.assertTrue((run / "loss.png").read_bytes().startswith(b"\x89PNG"))
        with (run / "history.csv").open() as file:
            losses = [float(row["validation_policy"]) for row in csv.DictReader(file) if row["size"] == "6"]
        self.assertLess(losses[-1], losses[0])

        self.candidate.write_bytes(OLD)
        self.assertEqual(self.perform("gate", "run"), 1)
        self.assertEqual(self.incumbent.read_bytes(), trained)

    def test_gains_everywhere_else_do_not_make_up_for_a_loss_against_one_opponent(self) -> None:
        for opponent in ("liberties", "boundary", "diagonal:first", "builtin:shallow"):
            self.assertEqual(self.gate(partial(is_without, opponent), server_share=0), 1)
            self.assertEqual(self.incumbent.read_bytes(), OLD)

    def test_no_loss_is_not_enough_but_a_gain_against_the_server_alone_is(self) -> None:
        self.assertEqual(self.gate(lambda match: "--sprt=-" in match), 1)
        self.assertEqual(self.gate(lambda match: "--sprt=-" in match or "liberties" in match), 0)
        self.assertEqual(self.incumbent.read_bytes(), NEW)

    def test_the_shipped_weights_are_defended_on_every_size_of_the_contest(self) -> None:
        self.gate(lambda _: False)
        self.assertIn("--sizes=6,7 ", self.matches[-1])
        with mock.patch.object(project, "SHIPPED_WEIGHTS", self.incumbent):
            self.gate(lambda _: False)
        self.assertIn("--sizes=6,7,8,10,12,14,16 ", self.matches[-1])

    def test_every_replaced_incumbent_is_kept_and_a_link_stays_one(self) -> None:
        self.incumbent.symlink_to(real := self.incumbent.rename(self.folder / "real.weights"))
        for candidate in (NEW, NEWER):
            self.gate(lambda _: True, candidate)
        found = [path.read_bytes() for path in (self.replaced, self.replaced.with_stem("replaced-2"), real)]
        self.assertEqual(found, [OLD, NEW, NEWER])

    def test_weights_that_change_during_the_tests_are_not_replaced(self) -> None:
        with self.assertRaisesRegex(UserError, "changed during the tests"):
            self.gate(lambda _: bool(self.incumbent.write_bytes(NEWER)))
        self.assertEqual(self.incumbent.read_bytes(), NEWER)
