"""Quantisation, and the weights file that `docs/formats.md` specifies."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .errors import UserError
from .native import library
from .parameters import FORMAT_1_CONTEXT, Parameters, of_format_1
from .shape import CELL_FEATURES, CHANNELS, CLUSTER_FEATURES, CONTEXT_FEATURES, MAX_BLOCKS, TAPS, Shape, taps

MAGIC = b"PTWEIGHT"
VERSION = 2
HEADER = struct.Struct("<8sHHH")
# What format 2 adds: the bits, the three counts of features, and the two masks.
DETAILS = struct.Struct("<6H")
FEATURES = [CELL_FEATURES, CLUSTER_FEATURES, CONTEXT_FEATURES]
CHECKSUM = struct.Struct("<I")
# A weight is a signed byte times its row's step, which counts in these.
GRAIN = 0.5**library.WEIGHT_BITS
LARGEST_BYTE, LARGEST_STEP = 127, 255
# The most that the bytes of one sign add up to in a row of an 8-bit tap, so that its sum fits 16 bits.
LARGEST_TOTAL = 258
# More than the deepest network takes.
LONGEST_FILE = 1 << 20


class Weights(NamedTuple):
    shape: Shape
    parameters: Parameters


def tables(shape: Shape, parameters: Parameters) -> Iterator[tuple[str, Tensor]]:
    """Views of the matrices of format 2, in its order. Each tap of a convolution is one."""
    for name in shape.stacks():
        stack = parameters[name]
        for number, matrix in enumerate(stack.view(-1, *stack.shape[-2:])):
            if name in ("stem", "convolution"):
                kept = range(TAPS) if name == "stem" else taps(shape.masks[number % 2])
                yield from ((name, matrix.chunk(TAPS, 1)[tap]) for tap in kept)
            else:
                yield name, matrix


def encode(weights: Weights) -> bytes:
    shape = weights.shape
    data = HEADER.pack(MAGIC, VERSION, CHANNELS, shape.blocks) + DETAILS.pack(shape.bits, *FEATURES, *shape.masks)
    on_host = {name: tensor.detach().cpu().contiguous() for name, tensor in weights.parameters.items()}
    for name, table in tables(shape, on_host):
        rows = table.numpy() / GRAIN
        steps = least_steps(rows, is_narrow=shape.bits == 8 and name in ("stem", "convolution"))
        if not (steps <= LARGEST_STEP).all():
            raise UserError(f"the weights of `{name}` are too large to quantise: training diverged")
        data += np.hstack([steps.astype(np.uint8), np.rint(rows / steps).astype(np.int8).view(np.uint8)]).tobytes()
    return data + CHECKSUM.pack(zlib.adler32(data))


def least_steps(rows: NDArray[np.floating], is_narrow: bool) -> NDArray[np.float32]:
    """For each row, the least step with which its bytes are in range."""

    def larger_total(rows: NDArray[np.float32]) -> NDArray[np.float32]:
        totals: NDArray[np.float32] = (np.abs(rows).sum(1) + np.abs(rows.sum(1)))[:, None] / 2
        return totals

    steps: NDArray[np.float32] = np.ceil(np.abs(rows).max(1, keepdims=True) / LARGEST_BYTE).clip(min=1)
    if is_narrow:
        steps = np.maximum(steps, np.floor(larger_total(rows) / LARGEST_TOTAL))
        while (is_over := larger_total(np.rint(rows / steps)) > LARGEST_TOTAL).any() and steps.max() <= LARGEST_STEP:
            steps += is_over
    return steps


def load(path: Path) -> Weights:
    with path.open("rb") as file:
        return decode(file.read(LONGEST_FILE), str(path))


def decode(data: bytes, path: str = "the file") -> Weights:
    """The weights exactly as the engine has them."""
    version, shape = read_header(data, path)
    parameters = {name: torch.zeros(sizes) for name, sizes in shape.stacks().items()}
    if version == 1:
        del parameters["summary_value"]
        parameters["overview"] = torch.zeros(shape.blocks, CHANNELS, 3 * CHANNELS + FORMAT_1_CONTEXT)
        at, views = HEADER.size, [stack.flatten(0, -2) for stack in parameters.values()]
    else:
        at, views = HEADER.size + DETAILS.size, [table for _, table in tables(shape, parameters)]
    end = at + sum(len(view) + view.numel() for view in views)
    if data[end:] != CHECKSUM.pack(zlib.adler32(data[:end])):
        raise UserError(f"{path} is damaged")
    for view in views:
        rows = np.frombuffer(data, np.uint8, len(view) + view.numel(), at).reshape(len(view), -1)
        view.copy_(torch.from_numpy(rows[:, 1:].view(np.int8) * rows[:, :1].astype(np.float32) * GRAIN))
        at += rows.size
    return Weights(shape, of_format_1(parameters) if version == 1 else parameters)


def read_header(data: bytes, path: str) -> tuple[int, Shape]:
    if len(data) < HEADER.size + CHECKSUM.size or not data.startswith(MAGIC):
        raise UserError(f"{path} is not a weights file")
    _, version, channels, blocks = HEADER.unpack_from(data)
    if not 1 <= version <= VERSION or channels != CHANNELS:
        raise UserError(f"{path} has format {version} and {channels} channels, which are unknown")
    if not 1 <= blocks <= MAX_BLOCKS:
        raise UserError(f"{path} has {blocks} blocks, and a network has from 1 to {MAX_BLOCKS}")
    if version == 1:
        return version, Shape(blocks)
    if len(data) < HEADER.size + DETAILS.size:
        raise UserError(f"{path} is damaged")
    bits, *features, first, second = DETAILS.unpack_from(data, HEADER.size)
    if bits not in (8, 16) or features != FEATURES or not all(0 < mask < 1 << TAPS for mask in (first, second)):
        raise UserError(f"{path} has bits, features or taps that are unknown")
    return version, Shape(blocks, bits, (first, second))
