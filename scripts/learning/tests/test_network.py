"""The network in PyTorch, in the processor's program and in the engine."""

import dataclasses
import unittest
from pathlib import Path

import torch

from .. import batches, network, parameters, project, quantise, recipe, sparse, weights
from ..shape import MASKS, Shape
from ..weights import Weights
from .support import CPU, TOY, untrained

NARROW = Shape(2, 8, (MASKS[9], MASKS[5]))


def some_positions() -> network.Inputs:
    rows, targets = batches.input_rows(64, 6, CPU), torch.empty(64, 73)
    games = project.ROOT / "scripts/learning/trainer/tests/fixtures/format-2.games"
    batches.dataset(6, [games]).sample(False, 1, rows.numpy(), targets.numpy())
    return batches.unpack(rows, 6)


class Networks(unittest.TestCase):
    def test_the_engine_matches_the_trainer_on_weights_of_each_kind_and_not_on_others(self) -> None:
        files = [project.SHIPPED_WEIGHTS, *(project.ROOT / "tests/data").glob("network-*.weights")]
        toy = recipe.load(TOY).last.model_copy(update={"deep_share": 0.01, "quick_candidates": 1})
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
        inputs = some_positions()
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
