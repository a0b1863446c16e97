"""Run from `scripts/` with `python -m unittest learning.tests`."""

import argparse
import csv
import gzip
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import torch

from . import bridge, layouts, network, project, quantise, recipe, stages, train, weights
from .files import UserError
from .run import Run

TOY = project.ROOT / "scripts/recipes/toy.toml"
FIXTURES = Path(__file__).parent / "fixtures"
CPU = torch.device("cpu")


def some_positions() -> network.Inputs:
    rows, targets = bridge.input_rows(32, 6, CPU), torch.empty(32, 73)
    bridge.Dataset(6, [project.ROOT / "scripts/learning/trainer/tests/fixtures/format-1.games"]).sample(
        False, 1, rows, targets
    )
    return bridge.unpack(rows, 6)


class Learning(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="it's a run ")))

    def perform(self, stage: str, run: str, shard: tuple[int, int] | None = None) -> int:
        """Runs a stage of the toy recipe, cut to two rounds."""
        settings = self.folder / "short.toml"
        settings.write_text(TOY.read_text().replace("rounds = 4", "rounds = 2").replace("steps = 40", "steps = 2"))
        args = argparse.Namespace(stage=stage, recipe=settings, run=self.folder / run, start=None, shard=shard)
        args.minutes, args.incumbent = 10, self.folder / "incumbent.weights"
        return stages.perform(args)

    def test_one_command_beats_random_weights_and_they_do_not_win_back(self) -> None:
        incumbent, run = self.folder / "incumbent.weights", self.folder / "run"
        untrained = weights.encode(network.initial(1, 0))
        incumbent.write_bytes(untrained)
        command = [sys.executable, "learn", f"--recipe={TOY}", f"--run={run}", f"--incumbent={incumbent}"]
        subprocess.run(command, check=True)
        trained = (run / "candidate.weights").read_bytes()
        self.assertEqual((incumbent.read_bytes(), (run / "replaced.weights").read_bytes()), (trained, untrained))
        self.assertTrue((run / "loss.png").read_bytes().startswith(b"\x89PNG"))
        with (run / "history.csv").open() as file:
            losses = [float(row["validation_policy"]) for row in csv.DictReader(file) if row["size"] == "6"]
        self.assertLess(losses[-1], losses[0])

        (run / "candidate.weights").write_bytes(untrained)
        self.assertEqual(self.perform("gate", "run"), 1)
        self.assertEqual(incumbent.read_bytes(), trained)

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

    def test_the_engine_matches_the_trainer_on_the_shipped_weights_and_not_on_others(self) -> None:
        shipped, toy = project.SHIPPED_WEIGHTS.read_bytes(), recipe.load(TOY)
        parameters = weights.decode(shipped)
        value, policy = quantise.disagreement(toy, shipped, parameters)
        self.assertLess(value, quantise.VALUE_TOLERANCE)
        self.assertLess(policy, quantise.policy_tolerance(parameters))
        parameters["message"][0, 0] = 0
        self.assertGreater(quantise.disagreement(toy, shipped, parameters)[1], quantise.policy_tolerance(parameters))

    def test_rounding_moves_no_weight_by_a_hundredth_of_its_rows_largest(self) -> None:
        exact = network.initial(2, 5)
        for name, rounded in weights.decode(weights.encode(exact)).items():
            allowed = exact[name].abs().amax(-1, keepdim=True) / 100
            self.assertTrue(((rounded - exact[name]).abs() <= allowed).all(), name)

    def test_both_layouts_give_the_same_outputs_and_gradients(self) -> None:
        inputs = some_positions()
        parameters = {name: tensor.requires_grad_() for name, tensor in network.initial(2, 1).items()}
        results = []
        for layout in (layouts.EmptyCells(inputs.touches), layouts.WholeBoards(inputs.touches, torch.float32)):
            outputs = network.Network(parameters, torch.float32)(inputs, layout)
            loss = torch.stack([output.sin().sum() for output in outputs]).sum()
            results.append([*outputs, *torch.autograd.grad(loss, list(parameters.values()))])
        torch.testing.assert_close(results[0], results[1], rtol=1e-3, atol=1e-3)

    def test_only_a_card_that_has_bfloat16_trains_in_it(self) -> None:
        for capability, expected in (((7, 5), torch.float32), ((8, 0), torch.bfloat16), ((9, 0), torch.bfloat16)):
            with mock.patch("torch.cuda.get_device_capability", return_value=capability):
                self.assertEqual(train.working_type(torch.device("cuda")), expected)
                self.assertEqual(train.working_type(CPU), torch.float32)

    def test_added_blocks_change_no_output_and_can_learn(self) -> None:
        inputs, shallower = some_positions(), network.initial(1, 1)
        deeper = {name: tensor.clone().requires_grad_() for name, tensor in network.deepened(shallower, 3, 2).items()}
        self.assertEqual({name: tensor.shape for name, tensor in deeper.items()}, network.shapes(3))
        before, after = (network.Network(parameters, torch.float32)(inputs) for parameters in (shallower, deeper))
        torch.testing.assert_close(before, after)
        (gradient,) = torch.autograd.grad(after.value.sum(), [deeper["convolution"]])
        self.assertTrue(gradient[:, 1].flatten(1).any(1).all())

    def test_files_of_version_1_open(self) -> None:
        run = Run(self.folder, recipe.load(FIXTURES / "recipe-1.toml"))
        run.checkpoint.write_bytes(gzip.decompress((FIXTURES / "checkpoint-1.pt.gz").read_bytes()))
        checkpoint = run.load(CPU)
        self.assertEqual((checkpoint.rounds, checkpoint.history[0]["size"]), (1, 6))
        parts = checkpoint.optimiser.state().values()
        self.assertEqual([part["policy"].unique().tolist() for part in parts], [[1], [2], [3]])

    def test_bad_files_are_refused_by_name(self) -> None:
        path, text = self.folder / "bad.toml", TOY.read_text()
        for old, new, cause in (
            ("version = 1", "", "version = 1"),
            ("batch = 64", "batch = 6.4", "`batch` takes a whole number"),
            ("batch = 64", "batsh = 64", "no setting `batsh`"),
            ("6 = 100", "17 = 100", "sizes from 4 to 16"),
            ("seed = 1", "seed = ", "line 3"),
        ):
            path.write_text(text.replace(old, new))
            with self.assertRaisesRegex(UserError, f"bad.toml: .*{cause}"):
                recipe.load(path)

        with self.assertRaisesRegex(UserError, "empty.weights has 0 blocks"):
            weights.decode(weights.HEADER.pack(weights.MAGIC, 1, network.CHANNELS, 0) + bytes(4), "empty.weights")

        run = Run(self.folder, recipe.load(TOY))
        for data in (b"", b"PTWEIGHT", project.SHIPPED_WEIGHTS.read_bytes()[:-1]):
            run.checkpoint.write_bytes(data)
            for read in (weights.load, lambda _: run.load(CPU), lambda path: bridge.Dataset(6, [path])):
                with self.assertRaisesRegex(UserError, "checkpoint.pt"):
                    read(run.checkpoint)
