"""The stage that learns from the latest rounds of games."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor
from tqdm import trange

from . import batches, devices, sparse
from .losses import LOSSES, Targets, losses
from .native import library
from .network import Inputs, Network, Outputs
from .optimiser import Optimiser
from .parameters import Parameters
from .recipe import Leg
from .run import Run

# A processor's threads take pieces of a batch with about this many cells.
PIECE_CELLS = 15_000


class Batch:
    """The positions of one size in a step."""

    def __init__(self, rows: int, side: int, device: torch.device) -> None:
        self.side = side
        self.host = (
            batches.input_rows(rows, side, device),
            batches.host_tensor(rows, 1 + 2 * side * side, torch.float32, device),
        )
        self.inputs, self.targets = (torch.empty_like(tensor, device=device) for tensor in self.host)
        self.copied = torch.cuda.Event() if device.type == "cuda" else None
        count = 1 if self.copied else -(-rows * side * side // PIECE_CELLS)
        self.pieces = list(zip(self.inputs.chunk(count), self.targets.chunk(count), strict=True))
        self.total = torch.zeros(len(LOSSES), device=device)

    def load(self, dataset: library.Dataset, validation: bool, seed: int) -> None:
        """Draws the positions. A GPU meanwhile works on the last step's."""
        if self.copied:
            self.copied.synchronize()
        dataset.sample(validation, seed, *(tensor.numpy() for tensor in self.host))
        for tensor, source in zip((self.inputs, self.targets), self.host, strict=True):
            tensor.copy_(source, non_blocking=True)
        if self.copied:
            self.copied.record()


class Trainer:
    """For the rounds of one leg."""

    def __init__(self, run: Run, leg: Leg, optimiser: Optimiser) -> None:
        # Threads within an operation would compete with the workers.
        torch.set_num_threads(1)
        self.run, self.leg, self.optimiser, self.device = run, leg, optimiser, optimiser.device
        self.batches = [Batch(leg.rows(side), side, self.device) for side in sorted(leg.games, reverse=True)]
        self.emphasis = torch.tensor([leg.value_weight, 1.0, leg.fate_weight], device=self.device)
        # It is a tensor, so that a recorded step sees it change.
        self.rate = torch.zeros((), device=self.device)
        self.repeat: Callable[[], None] | None = None

    def train(self, number: int) -> dict[int, dict[str, float]]:
        """Takes the steps of round `number`, and gives each size's training and validation losses."""
        leg, sides = self.leg, [batch.side for batch in self.batches]
        datasets = list(devices.WORKERS.map(lambda side: batches.dataset(side, self.run.window(number, side)), sides))
        for step in trange(leg.steps, desc="train", unit="step", leave=False, disable=None):
            for batch, dataset in zip(self.batches, datasets, strict=True):
                batch.load(dataset, False, leg.seed_for("batch", number, step, batch.side))
            self.learn(leg.rate((number - 1 + step / leg.steps) / leg.rounds))

        report = {}
        for batch, dataset in zip(self.batches, datasets, strict=True):
            batch.load(dataset, True, leg.seed_for("validation", number, batch.side))
            validation = self.losses(self.optimiser.average, batch.side, batch.inputs, batch.targets)
            report[batch.side] = {
                prefix + name: loss
                for prefix, parts in (("", batch.total / leg.steps), ("validation_", validation))
                for name, loss in zip(LOSSES, parts.tolist(), strict=True)
            }
            batch.total.zero_()
        return report

    def learn(self, rate: float) -> None:
        self.rate.fill_(rate)
        if self.repeat:
            self.repeat()
        elif self.rate.is_cuda:
            self.repeat = devices.recorded(self.step)
        else:
            self.step()

    def step(self) -> None:
        pieces = [(batch, *piece) for batch in self.batches for piece in batch.pieces]
        measured = devices.side_by_side([partial(self.measure, *piece) for piece in pieces], self.device)
        for (batch, _, _), (parts, _) in zip(pieces, measured, strict=True):
            batch.total += parts
        by_parameter = zip(*(gradients for _, gradients in measured), strict=True)
        gradients = [torch.stack(shares).sum(0) for shares in by_parameter]
        self.optimiser.step(gradients, self.rate, self.leg.weight_decay, self.leg.averaging)

    def measure(self, batch: Batch, rows: Tensor, lessons: Tensor) -> tuple[Tensor, Sequence[Tensor]]:
        """What some rows add to their batch's losses, and to each gradient."""
        parts = self.losses(self.optimiser.weights, batch.side, rows, lessons) * (len(rows) / len(batch.inputs))
        share = len(batch.inputs) / self.leg.batch
        return parts.detach(), self.optimiser.gradients((parts * self.emphasis).sum() * share)

    def losses(self, parameters: Parameters, side: int, rows: Tensor, lessons: Tensor) -> Tensor:
        inputs = batches.unpack(rows, side)
        return losses(self.predict(parameters, inputs), inputs, Targets.of(lessons))

    def predict(self, parameters: Parameters, inputs: Inputs) -> Outputs:
        if self.device.type == "cpu":
            return sparse.predict(self.optimiser.shape, parameters, inputs)
        return Network(self.optimiser.shape, parameters, devices.working_type(self.device))(inputs)
