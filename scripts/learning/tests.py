"""Run from `scripts/` with `python -m unittest learning.tests`."""

import argparse
import csv
import dataclasses
import gzip
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import torch

from . import (
    bridge,
    checkpoint,
    losses,
    margins,
    network,
    parameters,
    progress,
    project,
    quantise,
    recipe,
    sparse,
    stages,
    train,
    weights,
)
from .files import UserError
from .run import Run
from .shape import CHANNELS, MASKS, Shape
from .weights import Weights

TOY = project.ROOT / "scripts/recipes/toy.toml"
FIXTURES = Path(__file__).parent / "fixtures"
CPU = torch.device("cpu")
NARROW = Shape(2, 8, (MASKS[9], MASKS[5]))


def untrained(shape: Shape, seed: int = 1) -> Weights:
    return Weights(shape, parameters.initial(shape, seed))


def some_lessons(version: int) -> tuple[network.Inputs, losses.Targets]:
    rows, targets = bridge.input_rows(64, 6, CPU), torch.empty(64, 73)
    games = project.ROOT / f"scripts/learning/trainer/tests/fixtures/format-{version}.games"
    bridge.Dataset(6, [games]).sample(False, 1, rows, targets)
    return bridge.unpack(rows, 6), losses.Targets.of(targets)


def some_positions() -> network.Inputs:
    return some_lessons(1)[0]


class Learning(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="it's a run ")))

    def perform(self, stage: str, run: str, shard: tuple[int, int] | None = None, **changes: object) -> int:
        """Runs a stage of the toy recipe, cut to two rounds."""
        kept, text = changes.pop("progress", None), TOY.read_text()
        legs = changes.pop("legs", "")
        for name, value in {"rounds": 2, "steps": 2, "games": "{ 6 = 20, 7 = 6 }", **changes}.items():
            text = re.sub(rf"(?m)^{name} = .*", f"{name} = {value}", text)
        (settings := self.folder / "short.toml").write_text(f"{text}{legs}")
        args = argparse.Namespace(stage=stage, recipe=settings, run=self.folder / run, start=None, shard=shard)
        args.minutes, args.incumbent, args.progress = 10, self.folder / "incumbent.weights", kept
        return stages.perform(args)

    def test_one_command_beats_random_weights_and_they_do_not_win_back(self) -> None:
        incumbent, run = self.folder / "incumbent.weights", self.folder / "run"
        random = weights.encode(untrained(Shape(1), 0))
        incumbent.write_bytes(random)
        command = [sys.executable, "learn", f"--recipe={TOY}", f"--run={run}", f"--incumbent={incumbent}"]
        subprocess.run(command, check=True)
        trained = (run / "candidate.weights").read_bytes()
        self.assertEqual((incumbent.read_bytes(), (run / "replaced.weights").read_bytes()), (trained, random))
        self.assertTrue((run / "loss.png").read_bytes().startswith(b"\x89PNG"))
        with (run / "history.csv").open() as file:
            losses = [float(row["validation_policy"]) for row in csv.DictReader(file) if row["size"] == "6"]
        self.assertLess(losses[-1], losses[0])

        (run / "candidate.weights").write_bytes(random)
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

    def test_a_further_leg_is_the_recipe_edited_between_rounds(self) -> None:
        leg = "[[legs]]\nrounds = 2\nbatch = 32\ngames = { 6 = 9, 8 = 4 }\n"
        self.perform("rounds", "edited", rounds=1)
        self.perform("rounds", "edited", batch=32, games="{ 6 = 9, 8 = 4 }")
        self.perform("rounds", "legs", rounds=1, legs=leg)
        for stage in 2 * ("generate", "train"):
            self.perform(stage, "stages", rounds=1, legs=leg)
        results = {(self.folder / run / "round2.weights").read_bytes() for run in ("edited", "legs", "stages")}
        self.assertEqual(len(results), 1)

    def test_another_machine_goes_on_from_the_progress_file_alone(self) -> None:
        kept = self.folder / "progress.pt"
        self.perform("rounds", "here", rounds=1, teacher_share=0.5, progress=kept)
        # With no learning, the weights can only be those of the file.
        self.perform("rounds", "there", learning_rate=0, teacher_share=0.5, progress=kept)
        settings = recipe.load(self.folder / "short.toml")
        here, there = (checkpoint.load(Run(self.folder / run, settings), CPU) for run in ("here", "there"))
        self.assertEqual([row["round"] for row in there.history], [1, 1, 2, 2])
        for first, second in ((here.student, there.student), (here.teacher, there.teacher)):
            assert first and second
            torch.testing.assert_close(first.average, second.average, rtol=1e-3, atol=1e-4)
        self.perform("quantise", "here", teacher_share=0.5, progress=kept)
        self.assertEqual(checkpoint.load(Run(self.folder / "here", settings), CPU).rounds, 2)

    def test_a_run_with_no_rounds_left_brings_its_progress_file_up_to_date(self) -> None:
        stale, new = self.folder / "stale.pt", self.folder / "new.pt"
        self.perform("rounds", "run", rounds=1, progress=stale)
        self.perform("rounds", "run")
        for path in (stale, new):
            self.perform("rounds", "run", progress=path)
            saved = progress.load(path, recipe.load(self.folder / "short.toml"), CPU)
            self.assertEqual(saved and saved.rounds, 2)

    def test_the_last_round_is_among_the_snapshots(self) -> None:
        with mock.patch.object(stages, "SNAPSHOTS", 2):
            self.perform("rounds", "run", rounds=5)
        names = sorted(path.stem for path in (self.folder / "run").glob("round*.weights"))
        self.assertEqual(names, ["round2", "round4", "round5"])

    def test_a_picture_that_cannot_be_written_is_refused_before_any_match(self) -> None:
        self.assertEqual(margins.picture(str(self.folder / "a.PNG")), self.folder / "a.PNG")
        for name, cause in (("nowhere/a.png", "cannot write in"), ("a.xyz", "no kind of picture")):
            with self.assertRaisesRegex(argparse.ArgumentTypeError, cause):
                margins.picture(str(self.folder / name))

    def test_progress_of_another_run_or_with_one_wrong_bit_is_refused(self) -> None:
        kept = self.folder / "progress.pt"
        self.perform("rounds", "first", progress=kept)
        self.perform("rounds", "second", rounds=1, seed=2)
        with self.assertRaisesRegex(UserError, "different runs"):
            self.perform("quantise", "second", progress=kept)
        data = bytearray(kept.read_bytes())
        data[len(data) // 2] ^= 1
        kept.write_bytes(data)
        with self.assertRaisesRegex(UserError, "progress.pt is damaged"):
            self.perform("quantise", "third", progress=kept)

    def test_a_teacher_teaches_only_once_it_is_ahead_and_outlasts_rounds_without_it(self) -> None:
        self.perform("rounds", "alone", rounds=1)
        self.perform("rounds", "taught", rounds=1, teacher_share=0.9)
        alone, taught = ((self.folder / run / "round1.weights").read_bytes() for run in ("alone", "taught"))
        self.assertEqual(alone, taught)

        run = Run(self.folder / "taught", recipe.load(self.folder / "short.toml"))
        before = checkpoint.load(run, CPU)
        self.perform("rounds", "taught")
        after = checkpoint.load(run, CPU)
        assert before.teacher and after.teacher
        torch.testing.assert_close(after.teacher.average, before.teacher.average)

        for loss, trust in ((0, 0.9), (100, 0)):
            for row in before.history:
                row |= {f"teacher_{name}": loss for name in losses.LOSSES}
            trainer = train.Trainer(run, before)
            trainer.train(2)
            self.assertAlmostEqual(trainer.trust.item(), trust)

    def test_a_teacher_gives_a_policy_to_every_position_but_a_servers(self) -> None:
        inputs, targets = some_lessons(2)
        advice = network.Network(*untrained(Shape(1, channels=48)), torch.float32)(inputs)
        advised = targets.advised(advice, inputs, torch.tensor(0.75))
        self.assertLess(targets.policy.any(1).sum(), advised.policy.any(1).sum())
        self.assertTrue(inputs.is_servers_turn().any())
        self.assertEqual(advised.policy.any(1).tolist(), (~inputs.is_servers_turn()).tolist())
        torch.testing.assert_close(advised.value, 0.25 * targets.value + 0.75 * advice.value)

    def test_the_engine_matches_the_trainer_on_weights_of_each_kind_and_not_on_others(self) -> None:
        files = [project.SHIPPED_WEIGHTS, *(project.ROOT / "tests/data").glob("network-*.weights")]
        toy = dataclasses.replace(recipe.load(TOY), deep_share=0.01, quick_candidates=1)
        for encoded in [*map(Path.read_bytes, files), weights.encode(untrained(NARROW))]:
            decoded = weights.decode(encoded)
            value, policy = quantise.disagreement(toy, encoded, decoded)
            self.assertLess(value, quantise.VALUE_TOLERANCE)
            self.assertLess(policy, quantise.policy_tolerance(decoded.shape.blocks))
        altered = weights.load(project.SHIPPED_WEIGHTS)
        altered.parameters["message"][0, 0] = 0
        _, policy = quantise.disagreement(toy, project.SHIPPED_WEIGHTS.read_bytes(), altered)
        self.assertGreater(policy, quantise.policy_tolerance(altered.shape.blocks))

    def test_rounding_moves_no_weight_by_a_hundredth_of_its_rows_largest(self) -> None:
        exact = untrained(Shape(2), 5)
        for name, rounded in weights.decode(weights.encode(exact)).parameters.items():
            allowed = exact.parameters[name].abs().amax(-1, keepdim=True) / 100
            self.assertTrue(((rounded - exact.parameters[name]).abs() <= allowed).all(), name)

    def test_the_processors_program_gives_the_outputs_and_gradients_of_pytorch(self) -> None:
        inputs = some_lessons(2)[0]
        # In 8 bits, the order of a sum decides a rounding here and there.
        for bits, tolerance in ((16, 1e-4), (8, 1e-2)):
            shape, start = untrained(dataclasses.replace(NARROW, bits=bits))
            tensors = {**start, "summary_value": start["policy"].clone(), "stem": 3 * start["stem"]}
            leaves = [tensor.requires_grad_() for tensor in tensors.values()]
            results = []
            for outputs in (
                sparse.predict(shape, tensors, inputs),
                network.Network(shape, tensors, torch.float32)(inputs),
            ):
                loss = torch.stack([output.sin().sum() for output in outputs]).sum()
                results.append([*map(torch.sin, outputs), *torch.autograd.grad(loss, leaves)])
            for found, expected in zip(*results, strict=True):
                self.assertLess((found - expected).norm(), tolerance * expected.norm())

    def test_only_a_card_that_has_bfloat16_trains_in_it(self) -> None:
        for capability, expected in (((7, 5), torch.float32), ((8, 0), torch.bfloat16), ((9, 0), torch.bfloat16)):
            with mock.patch("torch.cuda.get_device_capability", return_value=capability):
                self.assertEqual(train.working_type(torch.device("cuda")), expected)
                self.assertEqual(train.working_type(CPU), torch.float32)

    def test_added_blocks_change_no_output_and_can_learn(self) -> None:
        inputs, shallower = some_positions(), untrained(Shape(1))
        grown = parameters.reshaped(shallower.parameters, Shape(3), 2)
        deeper = {name: tensor.clone().requires_grad_() for name, tensor in grown.items()}
        self.assertEqual({name: tensor.shape for name, tensor in deeper.items()}, Shape(3).stacks())
        both = (shallower, Weights(Shape(3), deeper))
        before, after = (network.Network(*some, torch.float32)(inputs) for some in both)
        torch.testing.assert_close(before, after)
        (gradient,) = torch.autograd.grad(after.value.sum(), [deeper["convolution"]])
        self.assertTrue(gradient[:, 1].flatten(1).any(1).all())

    def test_files_of_version_1_open(self) -> None:
        run = Run(self.folder, recipe.load(FIXTURES / "recipe-1.toml"))
        run.checkpoint.write_bytes(gzip.decompress((FIXTURES / "checkpoint-1.pt.gz").read_bytes()))
        opened = checkpoint.load(run, CPU)
        self.assertEqual((opened.rounds, opened.history[0]["size"], opened.student.shape), (1, 6, Shape(1)))
        parts = opened.student.state().values()
        self.assertEqual([part["policy"].unique().tolist() for part in parts], [[1], [2], [3]])
        self.assertEqual((run.recipe.deep_share, run.recipe.deep_plies, run.recipe.teacher), (1, 1, None))
        self.assertEqual(dataclasses.replace(run.recipe, window=12).oldest_round(16), 5)

    def test_files_of_version_2_and_progress_of_version_1_open(self) -> None:
        run, kept = Run(self.folder, recipe.load(FIXTURES / "recipe-2.toml")), self.folder / "progress.pt"
        for path, name in ((run.checkpoint, "checkpoint-2.pt.gz"), (kept, "progress-1.pt.gz")):
            path.write_bytes(gzip.decompress((FIXTURES / name).read_bytes()))
        for opened in (checkpoint.load(run, CPU), progress.load(kept, run.recipe, CPU)):
            assert opened and opened.teacher
            self.assertEqual((opened.rounds, opened.history[0]["size"], opened.teacher.shape.channels), (1, 6, 48))
            policies = [learner.average["policy"].unique().tolist() for learner in (opened.student, opened.teacher)]
            self.assertEqual(policies, [[3], [6]])

    def test_every_recipe_of_the_project_loads(self) -> None:
        shapes = {path.stem: recipe.load(path).shape for path in TOY.parent.glob("*.toml")}
        self.assertEqual(shapes["small"], weights.load(project.SHIPPED_WEIGHTS).shape)

    def test_bad_files_are_refused_by_name(self) -> None:
        path, text = self.folder / "bad.toml", TOY.read_text()
        for old, new, cause in (
            ("version = 2", "", "version = 2"),
            ("bits = 8", "bits = 12", "`bits` takes one of 8, 16"),
            ("batch = 64", "batch = 6.4", "`batch` takes a whole number"),
            ("batch = 64", "batsh = 64", "no setting `batsh`"),
            ("6 = 100", "17 = 100", "sizes from 4 to 16"),
            ("seed = 1", "seed = ", "line 3"),
            ("# end", "[legs]", "starts with a line"),
            ("# end", "[[legs]]\nrounds = 1", "number 1, `rounds` counts from the start"),
            ("# end", "[[legs]]\nrounds = 99\nblocks = 2", "`blocks` holds for the whole run"),
            ("# end", "[[legs]]\nrounds = 98\n[[legs]]\nrouns = 99", "number 2, there is no setting `rouns`"),
        ):
            path.write_text(f"{text}# end".replace(old, new))
            with self.assertRaisesRegex(UserError, f"bad.toml: .*{cause}"):
                recipe.load(path)

        with self.assertRaisesRegex(UserError, "empty.weights has 0 blocks"):
            weights.decode(weights.HEADER.pack(weights.MAGIC, 1, CHANNELS, 0) + bytes(4), "empty.weights")

        run = Run(self.folder, recipe.load(TOY))
        for data in (b"", b"PTWEIGHT", project.SHIPPED_WEIGHTS.read_bytes()[:-1]):
            run.checkpoint.write_bytes(data)
            for read in (
                weights.load,
                lambda _: checkpoint.load(run, CPU),
                lambda path: progress.load(path, run.recipe, CPU),
                lambda path: bridge.Dataset(6, [path]),
            ):
                with self.assertRaisesRegex(UserError, "checkpoint.pt"):
                    read(run.checkpoint)
