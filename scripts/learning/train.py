"""The stage that learns from the latest rounds of games."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from . import bridge
from .network import SWITCHED_OFF, Network, Parameters
from .optimiser import Optimiser
from .recipe import Recipe
from .run import Run

LOSSES = ("value", "policy", "fate")
# A processor's threads take pieces of a batch with this many rows, which fit its caches.
PIECE = 64
WORKERS = ThreadPoolExecutor(os.cpu_count())


def losses(parameters: Parameters, inputs: Tensor, targets: Tensor, side: int) -> Tensor:
    """The mean of each of `LOSSES` over a batch."""
    network = Network(parameters, torch.bfloat16 if inputs.is_cuda else torch.float32)
    outputs = network(bridge.unpack(inputs, side))
    value, policy, fates = targets.split([1, side * side, side * side], 1)
    # Results are steadier on larger boards, so this gives each size about the same say.
    error = (outputs.value - value.squeeze(1)) * (4 * side)
    empty = outputs.logits > SWITCHED_OFF
    return torch.stack(
        [
            functional.huber_loss(error, torch.zeros_like(error), delta=2.0),
            -(policy * outputs.logits.log_softmax(1)).sum(1).mean(),
            ((outputs.fates - fates).square() * empty).sum() / empty.sum(),
        ]
    )


def recorded(work: Callable[[], None]) -> Callable[[], None]:
    """Does `work`, and returns a repeat of it as a CUDA graph, which spares issuing hundreds of small kernels."""
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        work()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        work()
    return graph.replay


class Course:
    """The batches and the training step of one size."""

    def __init__(self, recipe: Recipe, optimiser: Optimiser, side: int) -> None:
        self.recipe, self.optimiser, self.side = recipe, optimiser, side
        device = optimiser.weights["stem"].device
        self.host = (
            bridge.input_rows(recipe.batch, side, device),
            bridge.host_tensor(recipe.batch, 1 + 2 * side * side, torch.float32, device),
        )
        self.inputs, self.targets = (torch.empty_like(tensor, device=device) for tensor in self.host)
        self.emphasis = torch.tensor([recipe.value_weight, 1.0, recipe.fate_weight], device=device)
        self.rate = torch.zeros((), device=device)
        self.total = torch.zeros(len(LOSSES), device=device)
        self.repeat: Callable[[], None] | None = None
        self.copied = torch.cuda.Event() if device.type == "cuda" else None

    def load(self, dataset: bridge.Dataset, validation: bool, seed: int) -> None:
        """Draws a batch. The GPU meanwhile works on those of other sizes."""
        if self.copied:
            self.copied.synchronize()
        dataset.sample(validation, seed, *self.host)
        for tensor, source in zip((self.inputs, self.targets), self.host, strict=True):
            tensor.copy_(source, non_blocking=True)
        if self.copied:
            self.copied.record()

    def learn(self, rate: float) -> None:
        self.rate.fill_(rate)
        if self.repeat:
            self.repeat()
        elif self.inputs.is_cuda:
            self.repeat = recorded(self.step)
        else:
            self.step()

    def step(self) -> None:
        if self.inputs.is_cuda:
            parts, *gradients = self.measure(self.inputs, self.targets)
        else:
            pieces = WORKERS.map(self.measure, self.inputs.split(PIECE), self.targets.split(PIECE))
            parts, *gradients = (torch.stack(tensors).sum(0) for tensors in zip(*pieces, strict=True))
        self.total += parts
        self.optimiser.step(gradients, self.rate, self.recipe.weight_decay, self.recipe.averaging)

    def measure(self, inputs: Tensor, targets: Tensor) -> list[Tensor]:
        """What some rows add to the batch's losses, and then to each gradient."""
        parts = losses(self.optimiser.weights, inputs, targets, self.side) * (len(inputs) / self.recipe.batch)
        return [parts.detach(), *self.optimiser.gradients((parts * self.emphasis).sum())]


class Trainer:
    def __init__(self, run: Run, optimiser: Optimiser) -> None:
        # Threads within an operation would compete with the workers.
        torch.set_num_threads(1)
        self.run, self.optimiser = run, optimiser
        self.courses = [Course(run.recipe, optimiser, side) for side in run.recipe.games]

    def train(self, number: int) -> dict[int, dict[str, float]]:
        """Takes the steps of round `number`, and gives each size's training and validation losses."""
        recipe = self.run.recipe
        datasets = list(WORKERS.map(lambda side: bridge.Dataset(side, self.run.window(number, side)), recipe.games))
        for step in trange(recipe.steps, desc="train", unit="step", leave=False, disable=None):
            rate = recipe.rate((number - 1 + step / recipe.steps) / recipe.rounds)
            for course, dataset in zip(self.courses, datasets, strict=True):
                course.load(dataset, False, recipe.seed_for("batch", number, step, course.side))
                course.learn(rate)

        report = {}
        for course, dataset in zip(self.courses, datasets, strict=True):
            course.load(dataset, True, recipe.seed_for("validation", number, course.side))
            with torch.no_grad():
                unseen = losses(self.optimiser.average, course.inputs, course.targets, course.side)
            names = [*LOSSES, *(f"validation_{name}" for name in LOSSES)]
            report[course.side] = dict(
                zip(names, torch.cat([course.total / recipe.steps, unseen]).tolist(), strict=True)
            )
            course.total.zero_()
        return report
