"""What kind of network some weights are for, and the sizes of its matrices."""

from dataclasses import dataclass

from .native import library

CHANNELS = library.CHANNELS
MAX_BLOCKS = library.MAX_BLOCKS
TAPS = library.TAPS
SHALLOW_STYLES = library.SHALLOW_STYLES
SERVER_STYLES = library.SERVER_STYLES
CELL_FEATURES = library.CELL_FEATURES
CLUSTER_FEATURES = library.CLUSTER_FEATURES
CONTEXT_FEATURES = library.CONTEXT_FEATURES

# The cells that a convolution reads, by their number. Each has a bit, row by row.
MASKS = {1: 0b000_010_000, 5: 0b010_111_010, 9: 0b111_111_111}


def taps(mask: int) -> list[int]:
    return [tap for tap in range(TAPS) if mask >> tap & 1]


@dataclass(frozen=True)
class Shape:
    """The defaults are those of format 1."""

    blocks: int
    # Of the activations that a convolution reads.
    bits: int = 16
    # Of each block's first convolution and its second.
    masks: tuple[int, int] = (MASKS[9], MASKS[9])

    def stacks(self) -> dict[str, tuple[int, ...]]:
        """The stacks of matrices, in the order of a weights file. Each ends in outputs, inputs.

        A stack of two has the mover's matrix and then the waiter's. There are no biases, as the
        features include constants. A convolution has zeros for the taps that its mask lacks.
        """
        blocks, width = self.blocks, CHANNELS
        return {
            "stem": (width, TAPS * CELL_FEATURES),
            "seed": (2, width, CLUSTER_FEATURES),
            "update": (blocks + 1, 2, width, 2 * width),
            "message": (blocks, 2, width, width),
            "overview": (blocks + 1, width, 3 * width + CONTEXT_FEATURES),
            "convolution": (blocks, 2, width, TAPS * width),
            "cluster_value": (2, 1, width),
            "cell_value": (1, width),
            "policy": (1, width),
            "fate": (1, width),
            "summary_value": (1, width),
        }

    def __str__(self) -> str:
        first, second = (len(taps(mask)) for mask in self.masks)
        return f"{self.blocks} blocks, {first} and {second} taps and {self.bits} bits"
