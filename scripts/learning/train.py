"""The stage that learns from the latest rounds of games."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import torch
from torch import Tensor
from tqdm import trange

from . import bridge, history, sparse
from .checkpoint import Checkpoint
from .losses import LOSSES, Targets, losses
from .network import Inputs, Network, Outputs
from .optimiser import Optimiser
from .parameters import Parameters
from .run import Run
from .shape import CHANNELS

# A processor's threads take pieces of a batch with about this many cells.
PIECE_CELLS = 15_000
WORKERS = ThreadPoolExecutor(os.cpu_count())
AMPERE = (8, 0)

T = TypeVar("T")


def working_type(device: torch.device) -> torch.dtype:
    """Cards before Ampere lack bfloat16, and small gradients would vanish in their float16."""
    has_bfloat16 = device.type == "cuda" and torch.cuda.get_device_capability(device) >= AMPERE
    return torch.bfloat16 if has_bfloat16 else torch.float32


def predict(learner: Optimiser, parameters: Parameters, inputs: Inputs) -> Outputs:
    if learner.device.type == "cpu" and learner.shape.channels == CHANNELS:
        return sparse.predict(learner.shape, parameters, inputs)
    return Network(learner.shape, parameters, working_type(learner.device))(inputs)


def side_by_side(jobs: Sequence[Callable[[], T]], device: torch.device) -> list[T]:
    """On a processor's threads, or on a GPU's streams, as one job's kernels are too small to fill it."""
    if device.type != "cuda":
        return list(WORKERS.map(lambda job: job(), jobs))
    main, streams, results = torch.cuda.current_stream(), [torch.cuda.Stream() for _ in jobs], []
    for job, stream in zip(jobs, streams, strict=True):
        stream.wait_stream(main)
        with torch.cuda.stream(stream):
            results.append(job())
    for stream in streams:
        main.wait_stream(stream)
    return results


def recorded(work: Callable[[], None]) -> Callable[[], None]:
    """Does `work`, and returns a repeat of it as a CUDA graph, which spares issuing hundreds of small kernels."""
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        work()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        work()
    return graph.replay


class Batch:
    """The positions of one size in a step."""

    def __init__(self, rows: int, side: int, device: torch.device) -> None:
        self.side = side
        self.host = (
            bridge.input_rows(rows, side, device),
            bridge.host_tensor(rows, 1 + 2 * side * side, torch.float32, device),
        )
        self.inputs, self.targets = (torch.empty_like(tensor, device=device) for tensor in self.host)
        self.copied = torch.cuda.Event() if device.type == "cuda" else None
        count = 1 if self.copied else -(-rows * side * side // PIECE_CELLS)
        self.pieces = list(zip(self.inputs.chunk(count), self.targets.chunk(count), strict=True))
        self.total = torch.zeros(len(LOSSES), device=device)

    def load(self, dataset: bridge.Dataset, validation: bool, seed: int) -> None:
        """Draws the positions. A GPU meanwhile works on the last step's."""
        if self.copied:
            self.copied.synchronize()
        dataset.sample(validation, seed, *self.host)
        for tensor, source in zip((self.inputs, self.targets), self.host, strict=True):
            tensor.copy_(source, non_blocking=True)
        if self.copied:
            self.copied.record()


class Trainer:
    def __init__(self, run: Run, checkpoint: Checkpoint) -> None:
        # Threads within an operation would compete with the workers.
        torch.set_num_threads(1)
        self.run, self.checkpoint, self.student = run, checkpoint, checkpoint.student
        self.teacher = checkpoint.teacher if run.recipe.teacher else None
        self.learners = [learner for learner in (self.student, self.teacher) if learner]
        recipe, device = run.recipe, self.student.device
        self.batches = [Batch(recipe.rows(side), side, device) for side in sorted(recipe.games, reverse=True)]
        self.emphasis = torch.tensor([recipe.value_weight, 1.0, recipe.fate_weight], device=device)
        # They are tensors, so that a recorded step sees them change.
        self.rate, self.trust = torch.zeros((), device=device), torch.zeros((), device=device)
        self.repeat: Callable[[], None] | None = None

    def train(self, number: int) -> dict[int, dict[str, float]]:
        """Takes the steps of round `number`, and gives each size's training and validation losses."""
        recipe = self.run.recipe
        is_ahead = history.is_teacher_ahead(self.checkpoint.history, self.emphasis.tolist())
        self.trust.fill_(recipe.teacher_share * is_ahead)
        sides = [batch.side for batch in self.batches]
        datasets = list(WORKERS.map(lambda side: bridge.Dataset(side, self.run.window(number, side)), sides))
        for step in trange(recipe.steps, desc="train", unit="step", leave=False, disable=None):
            for batch, dataset in zip(self.batches, datasets, strict=True):
                batch.load(dataset, False, recipe.seed_for("batch", number, step, batch.side))
            self.learn(recipe.rate((number - 1 + step / recipe.steps) / recipe.rounds))

        report = {}
        for batch, dataset in zip(self.batches, datasets, strict=True):
            batch.load(dataset, True, recipe.seed_for("validation", number, batch.side))
            inputs, targets = bridge.unpack(batch.inputs, batch.side), Targets.of(batch.targets)
            figures = {"": batch.total / recipe.steps}
            for prefix, learner in zip(("validation_", "teacher_"), self.learners, strict=False):
                figures[prefix] = losses(predict(learner, learner.average, inputs), inputs, targets)
            report[batch.side] = {
                prefix + name: loss
                for prefix, parts in figures.items()
                for name, loss in zip(LOSSES, parts.tolist(), strict=True)
            }
            batch.total.zero_()
        return report

    def learn(self, rate: float) -> None:
        self.rate.fill_(rate)
        if self.repeat:
            self.repeat()
        elif self.rate.is_cuda:
            self.repeat = recorded(self.step)
        else:
            self.step()

    def step(self) -> None:
        pieces = [(batch, *piece) for batch in self.batches for piece in batch.pieces]
        jobs = [partial(self.measure, learner, *piece) for learner in self.learners for piece in pieces]
        measured = side_by_side(jobs, self.student.device)
        for (batch, _, _), (parts, _) in zip(pieces, measured, strict=False):
            batch.total += parts
        updates = [
            partial(self.update, learner, [gradients for _, gradients in measured[at * len(pieces) :][: len(pieces)]])
            for at, learner in enumerate(self.learners)
        ]
        side_by_side(updates, self.student.device)

    def measure(
        self, learner: Optimiser, batch: Batch, rows: Tensor, lessons: Tensor
    ) -> tuple[Tensor, Sequence[Tensor]]:
        """What some rows add to their batch's losses, and to each gradient."""
        inputs, targets = bridge.unpack(rows, batch.side), Targets.of(lessons)
        if self.teacher and learner is self.student:
            advice = predict(self.teacher, self.teacher.average, inputs)
            targets = targets.advised(advice, inputs, self.trust)
        parts = losses(predict(learner, learner.weights, inputs), inputs, targets) * (len(rows) / len(batch.inputs))
        share = len(batch.inputs) / self.run.recipe.batch
        return parts.detach(), learner.gradients((parts * self.emphasis).sum() * share)

    def update(self, learner: Optimiser, by_piece: Sequence[Sequence[Tensor]]) -> None:
        gradients = [torch.stack(shares).sum(0) for shares in zip(*by_piece, strict=True)]
        learner.step(gradients, self.rate, self.run.recipe.weight_decay, self.run.recipe.averaging)
