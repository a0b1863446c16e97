"""The types of `trainer/src/python.rs`. `native.py` loads it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .recipe import Leg

ACTIVATION_BITS: int
ALL_SLOTS: int
CANDIDATES: int
CELL_FEATURES: int
CHANNELS: int
CLUSTER_FEATURES: int
CLUSTER_SLOTS: int
CONTEXT_FEATURES: int
FEATURE_ONE: int
MAX_BLOCKS: int
NARROWING_BITS: int
POOLING_BITS: int
READOUT_BITS: int
SERVER_STYLES: int
SHALLOW_STYLES: int
TAPS: int
WEIGHT_BITS: int

_Bytes = NDArray[np.uint8]
_Floats = NDArray[np.float32]

def read_text(path: Path) -> str: ...
def write_whole(path: Path, contents: bytes) -> None: ...
def checked_server(description: str) -> str: ...
def row_length(side: int) -> int: ...
def play(side: int, numbers: Sequence[int], seed: int, rules: Leg, weights: bytes) -> bytes: ...
def margins(games: bytes) -> list[float]: ...
def review(games: bytes, weights: bytes, inputs: _Bytes, answers: _Floats) -> None: ...

class Dataset:
    def __init__(self, side: int) -> None: ...
    def add(self, games: bytes) -> None: ...
    def sample(self, is_validation: bool, seed: int, inputs: _Bytes, targets: _Floats) -> None: ...

class Pass:
    def __init__(
        self,
        side: int,
        kinds: Sequence[int],
        steps: Sequence[Sequence[int]],
        weights: _Floats,
        inputs: _Bytes,
        is_narrow: bool,
    ) -> None: ...
    def read(self, values: _Floats, cells: _Floats) -> None: ...
    def differentiate(self, values: _Floats, cells: _Floats, weights: _Floats) -> None: ...
