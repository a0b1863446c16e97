"""The functions of `trainer/src/ffi.rs`, and the types that they take."""

import ctypes
import functools
import sys
from ctypes import c_bool, c_char_p, c_float, c_size_t, c_uint32, c_uint64, c_void_p

from torch import Tensor

from . import project


class Buffer(ctypes.Structure):
    _fields_ = (("start", c_void_p), ("length", c_size_t))

    @classmethod
    def from_param(cls, tensor: Tensor) -> "Buffer":
        assert tensor.is_contiguous() and tensor.is_cpu
        return cls(tensor.data_ptr(), tensor.numel())


class Rules(ctypes.Structure):
    """The recipe's settings of these names, in the order of `trainer/src/rules.rs`."""

    OPPONENTS = ("shallow_share", "server_share", "fixed_ties", "straying", "strangers")
    SHARES = (*OPPONENTS, "deep_share", "exploration", "td_lambda", "reanalysis")
    COUNTS = ("quick_candidates", "deep_candidates", "deep_plies", "exact_cells")
    _fields_ = (*((name, c_float) for name in SHARES), *((name, c_uint32) for name in COUNTS))


Receiver = ctypes.CFUNCTYPE(None, c_void_p, c_size_t)


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(project.built("libtrainer" + (".dylib" if sys.platform == "darwin" else ".so"))))
    for name, result, *arguments in (
        ("constant", c_size_t, c_char_p),
        ("row_length", c_size_t, c_size_t),
        ("games_play", c_char_p, c_size_t, Buffer, c_uint64, ctypes.POINTER(Rules), Buffer, Buffer, Receiver),
        ("games_margins", c_char_p, Buffer, Buffer),
        ("games_review", c_char_p, Buffer, Buffer, Buffer, Buffer),
        ("dataset_new", c_void_p, c_size_t),
        ("dataset_free", None, c_void_p),
        ("dataset_add", c_char_p, c_void_p, Buffer),
        ("dataset_sample", c_char_p, c_void_p, c_bool, c_uint64, Buffer, Buffer),
        ("pass_new", c_void_p, c_size_t, Buffer, Buffer, Buffer, Buffer, c_bool),
        ("pass_free", None, c_void_p),
        ("pass_read", None, c_void_p, Buffer, Buffer),
        ("pass_differentiate", None, c_void_p, Buffer, Buffer, Buffer),
    ):
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


def constant(name: str) -> int:
    """A number of the network's shape, as `src/eval/shape.rs` or the trainer states it."""
    value = int(library().constant(name.encode()))
    assert value, f"the trainer knows no {name}"
    return value
