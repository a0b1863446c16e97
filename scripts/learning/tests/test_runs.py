"""Rounds, and the ways to stop a run and go on with it."""

import math
from unittest import mock

import torch

from .. import checkpoint, history, progress, stages
from ..errors import UserError
from ..native import library
from .support import CPU, TOY_SHAPE, InFolder


class Runs(InFolder):
    def test_shards_and_stops_change_nothing(self) -> None:
        self.perform("rounds", "whole")
        self.perform("generate", "parts", (2, 2))
        with self.assertRaisesRegex(UserError, "lacks games of round 1"):
            self.perform("train", "parts")
        self.perform("generate", "parts", (1, 2))
        self.perform("train", "parts")
        self.perform("rounds", "parts")
        whole, parts = ((self.folder / run / "round2.weights").read_bytes() for run in ("whole", "parts"))
        self.assertEqual(whole, parts)

    def test_a_further_leg_is_the_recipe_edited_between_rounds(self) -> None:
        leg = "[[legs]]\nrounds = 2\nbatch = 32\ngames = { 6 = 9, 8 = 4 }\n"
        self.perform("rounds", "edited", rounds=1)
        self.perform("rounds", "edited", batch=32, games="{ 6 = 9, 8 = 4 }")
        self.perform("rounds", "legs", rounds=1, legs=leg)
        for stage in 2 * ("generate", "train"):
            self.perform(stage, "stages", rounds=1, legs=leg)
        results = {(self.folder / run / "round2.weights").read_bytes() for run in ("edited", "legs", "stages")}
        self.assertEqual(len(results), 1)

    def test_the_recipes_servers_are_the_ones_played(self) -> None:
        self.perform("generate", "run", shallow_share=1, server_share=1, servers='{ "contacts:last" = 1 }')
        margins = library.margins((self.folder / "run/games/round1-size6-1of1.games").read_bytes())
        played = [name for name, margin in zip(history.MARGINS, margins, strict=True) if not math.isnan(margin)]
        self.assertEqual(played, ["margin_contacts"])

    def test_the_last_round_is_among_the_snapshots(self) -> None:
        with mock.patch.object(stages, "SNAPSHOTS", 2):
            self.perform("rounds", "run", rounds=5)
        names = sorted(path.stem for path in (self.folder / "run").glob("round*.weights"))
        self.assertEqual(names, ["round2", "round4", "round5"])

    def test_a_new_run_replaces_no_file_in_its_folder(self) -> None:
        for name in ("round2.weights", "history.csv"):
            (path := self.folder / f"with {name}" / name).parent.mkdir()
            path.write_text("mine")
            with self.assertRaisesRegex(UserError, f"{name} is in the way"):
                self.perform("rounds", path.parent.name)
            self.assertEqual(path.read_text(), "mine")


class Progress(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.kept = self.folder / "progress.pt"

    def saved_rounds(self) -> int | None:
        saved = progress.load(self.kept, TOY_SHAPE, CPU)
        return saved.rounds if saved else None

    def checkpoint_of(self, run: str) -> checkpoint.Checkpoint:
        return checkpoint.load(self.folder / run / "checkpoint.pt", TOY_SHAPE, CPU)

    def test_another_machine_goes_on_from_the_file_alone(self) -> None:
        self.play_round("here", rounds=3, progress=self.kept)
        # With no learning, the weights can only be those of the file.
        self.play_round("there", rounds=3, learning_rate=0, progress=self.kept)
        here, there = map(self.checkpoint_of, ("here", "there"))
        self.assertEqual([row["round"] for row in there.history], [1, 1, 2, 2])
        torch.testing.assert_close(here.optimiser.average, there.optimiser.average, rtol=1e-3, atol=1e-4)
        self.perform("quantise", "here", rounds=3, progress=self.kept)
        self.assertEqual(self.checkpoint_of("here").rounds, 2)

    def test_it_is_brought_up_to_date_and_removed_when_the_run_ends(self) -> None:
        self.play_round("run", rounds=3, progress=self.kept)
        self.play_round("run", rounds=3)
        self.perform("rounds", "run", rounds=1, progress=self.kept)
        self.assertEqual(self.saved_rounds(), 2)
        for stage in ("rounds", "quantise", "rounds"):
            self.perform(stage, "run", rounds=3, progress=self.kept)
            self.assertEqual((self.saved_rounds(), self.checkpoint_of("run").rounds), (None, 3))

    def test_that_of_another_run_or_with_one_wrong_bit_is_refused(self) -> None:
        self.play_round("first", progress=self.kept)
        self.play_round("second", seed=2)
        with self.assertRaisesRegex(UserError, "different runs"):
            self.perform("quantise", "second", progress=self.kept)
        data = bytearray(self.kept.read_bytes())
        data[len(data) // 2] ^= 1
        self.kept.write_bytes(data)
        with self.assertRaisesRegex(UserError, "progress.pt is damaged"):
            self.perform("quantise", "third", progress=self.kept)

    def test_no_other_file_is_taken_for_it(self) -> None:
        self.play_round("first")
        (notes := self.folder / "notes.txt").write_text("mine")
        for other in (notes, self.folder / "first/checkpoint.pt"):
            before = other.read_bytes()
            with self.assertRaisesRegex(UserError, "another kind of file"):
                self.perform("rounds", "second", progress=other)
            self.assertEqual(other.read_bytes(), before)
        with self.assertRaisesRegex(UserError, "is the run's checkpoint"):
            self.perform("rounds", "second", progress=self.folder / "second/checkpoint.pt")
