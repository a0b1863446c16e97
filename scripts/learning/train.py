"""The stage that learns from the latest rounds of games."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from . import bridge
from .network import SWITCHED_OFF, Network, Parameters
from .optimiser import Optimiser
from .run import Run

LOSSES = ("value", "policy", "fate")
# A processor's threads take pieces of a batch with about this many cells, which fit its caches.
PIECE_CELLS = 15_000
WORKERS = ThreadPoolExecutor(os.cpu_count())
# Results against a shallow player scatter several times as widely, and would drown those of self-play.
SHALLOW_ERROR = 0.4
AMPERE = (8, 0)


def working_type(device: torch.device) -> torch.dtype:
    """Cards before Ampere lack bfloat16, and small gradients would vanish in their float16."""
    has_bfloat16 = device.type == "cuda" and torch.cuda.get_device_capability(device) >= AMPERE
    return torch.bfloat16 if has_bfloat16 else torch.float32


def losses(parameters: Parameters, rows: Tensor, targets: Tensor, side: int) -> Tensor:
    """The mean of each of `LOSSES` over a batch."""
    inputs = bridge.unpack(rows, side)
    outputs = Network(parameters, working_type(rows.device))(inputs)
    value, policy, fates = targets.split([1, side * side, side * side], 1)
    # Results are steadier on larger boards, so this gives each size about the same say.
    error = (outputs.value - value.squeeze(1)) * (4 * side)
    error = error.where(inputs.is_self_play(), error * SHALLOW_ERROR)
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
    def __init__(self, run: Run, optimiser: Optimiser) -> None:
        # Threads within an operation would compete with the workers.
        torch.set_num_threads(1)
        self.run, self.optimiser = run, optimiser
        recipe, device = run.recipe, optimiser.weights["stem"].device
        self.batches = [Batch(recipe.rows(side), side, device) for side in sorted(recipe.games, reverse=True)]
        self.emphasis = torch.tensor([recipe.value_weight, 1.0, recipe.fate_weight], device=device)
        self.rate = torch.zeros((), device=device)
        self.repeat: Callable[[], None] | None = None

    def train(self, number: int) -> dict[int, dict[str, float]]:
        """Takes the steps of round `number`, and gives each size's training and validation losses."""
        recipe = self.run.recipe
        sides = [batch.side for batch in self.batches]
        datasets = list(WORKERS.map(lambda side: bridge.Dataset(side, self.run.window(number, side)), sides))
        for step in trange(recipe.steps, desc="train", unit="step", leave=False, disable=None):
            for batch, dataset in zip(self.batches, datasets, strict=True):
                batch.load(dataset, False, recipe.seed_for("batch", number, step, batch.side))
            self.learn(recipe.rate((number - 1 + step / recipe.steps) / recipe.rounds))

        report, names = {}, [*LOSSES, *(f"validation_{name}" for name in LOSSES)]
        for batch, dataset in zip(self.batches, datasets, strict=True):
            batch.load(dataset, True, recipe.seed_for("validation", number, batch.side))
            with torch.no_grad():
                unseen = losses(self.optimiser.average, batch.inputs, batch.targets, batch.side)
            report[batch.side] = dict(zip(names, torch.cat([batch.total / recipe.steps, unseen]).tolist(), strict=True))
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
        recipe = self.run.recipe
        pieces = [(batch, *piece) for batch in self.batches for piece in batch.pieces]
        measured = list((map if self.rate.is_cuda else WORKERS.map)(self.measure, pieces))
        for (batch, _, _), (parts, _) in zip(pieces, measured, strict=True):
            batch.total += parts
        by_weight = zip(*(gradients for _, gradients in measured), strict=True)
        gradients = [torch.stack(shares).sum(0) for shares in by_weight]
        self.optimiser.step(gradients, self.rate, recipe.weight_decay, recipe.averaging)

    def measure(self, piece: tuple[Batch, Tensor, Tensor]) -> tuple[Tensor, Sequence[Tensor]]:
        """What some rows add to their batch's losses, and to each gradient."""
        batch, inputs, targets = piece
        parts = losses(self.optimiser.weights, inputs, targets, batch.side) * (len(inputs) / len(batch.inputs))
        share = len(batch.inputs) / self.run.recipe.batch
        return parts.detach(), self.optimiser.gradients((parts * self.emphasis).sum() * share)
