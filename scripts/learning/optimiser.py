"""Muon (Keller Jordan and others, 2024) for stacks of matrices, with an average of the weights."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .weights import Weights

MOMENTUM = 0.95
# The quintic of the Newton-Schulz iteration, which takes every singular value to about 1.
QUINTIC = (3.4445, -4.7750, 2.0315)


def orthogonalised(stack: Tensor) -> Tensor:
    """For each matrix, about the nearest one whose singular values are all 1."""
    rows, columns = stack.shape[-2:]
    if rows > columns:
        return orthogonalised(stack.mT).mT * (rows / columns) ** 0.5  # type: ignore[no-any-return]
    matrices = stack.reshape(-1, rows, columns)
    matrices = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)
    a, b, c = QUINTIC
    for _ in range(5 if rows > 1 else 0):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(matrices, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), matrices, beta=a)
    return matrices.reshape(stack.shape)


class Optimiser:
    """The weights being trained, their momenta, and their moving average, which is what plays."""

    def __init__(self, start: Weights, device: torch.device) -> None:
        self.shape, self.device = start.shape, device
        self.weights = {
            name: start.parameters[name].to(device, torch.float32, copy=True).requires_grad_()
            for name in start.shape.stacks()
        }
        self.momenta = {name: torch.zeros_like(tensor) for name, tensor in self.weights.items()}
        self.average = {name: tensor.detach().clone() for name, tensor in self.weights.items()}

    def averaged(self) -> Weights:
        return Weights(self.shape, self.average)

    def state(self) -> dict[str, dict[str, Tensor]]:
        return {"weights": self.weights, "momenta": self.momenta, "average": self.average}

    @torch.no_grad()
    def restore(self, state: dict[str, dict[str, Tensor]]) -> None:
        for part, tensors in self.state().items():
            for name, tensor in tensors.items():
                tensor.copy_(state[part][name])

    def gradients(self, loss: Tensor) -> Sequence[Tensor]:
        return torch.autograd.grad(loss, list(self.weights.values()))

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor], rate: Tensor, decay: float, averaging: float) -> None:
        for (name, weight), gradient in zip(self.weights.items(), gradients, strict=True):
            momentum = self.momenta[name].lerp_(gradient, 1 - MOMENTUM)
            direction = orthogonalised(gradient.lerp(momentum, MOMENTUM))
            weight.addcmul_(direction.add(weight, alpha=decay), rate, value=-1)
            self.average[name].lerp_(weight, 1 - averaging)
