"""The stage that plays a round of games."""

import functools
import threading
from concurrent.futures import ThreadPoolExecutor

import torch

from . import bridge
from .files import write_whole
from .network import Network, Parameters
from .run import Run, Shard

# While some sizes make their moves on the processor, another has the GPU.
SIZES_AT_ONCE = 3


@functools.cache
def stream_of(side: int) -> torch.cuda.Stream:
    """Each size keeps its stream, and so the memory that was set aside for it."""
    return torch.cuda.Stream()  # type: ignore[no-untyped-call]


def generate(run: Run, parameters: Parameters, number: int, shard: Shard) -> dict[int, list[float]]:
    """Plays what is missing of round `number`. For each size played, gives the margin over each style."""
    device = parameters["stem"].device
    on_gpu = device.type == "cuda"
    with torch.no_grad():
        network = Network(parameters, torch.float16 if on_gpu else torch.float32)
    # Threads that issue their operations in turns fight over the interpreter.
    issuing = threading.Lock()

    @torch.inference_mode()
    def play(side: int) -> list[float]:
        numbers = shard.of(run.recipe.games[side])
        arena = bridge.Arena(run.recipe, side, numbers, run.recipe.seed_for("games", number, side))
        most = bridge.CANDIDATES * len(numbers)
        rows = bridge.input_rows(most, side, device)
        answers = bridge.host_tensor(most, 1 + side * side, torch.float32, device)
        while count := arena.ask(rows):
            # A GPU plans its convolutions anew for each size of batch, so there should be few.
            padded = min(most, -(-count // 256) * 256) if on_gpu else count
            with issuing:
                outputs = network(bridge.unpack(rows[:padded].to(device, non_blocking=True), side))
                joined = torch.cat([outputs.value.unsqueeze(1), outputs.logits], 1)
                answers[:padded].copy_(joined, non_blocking=True)
            if on_gpu:
                torch.cuda.current_stream().synchronize()
            arena.tell(answers)
        write_whole(run.games_file(number, side, shard), arena.encode())
        return arena.margins()

    def play_on_own_stream(side: int) -> list[float]:
        with torch.cuda.stream(stream_of(side) if on_gpu else None):
            return play(side)

    sides = [side for side in sorted(run.recipe.games, reverse=True) if run.lacks_games(number, side, shard)]
    if on_gpu:
        torch.cuda.synchronize()
    with ThreadPoolExecutor(SIZES_AT_ONCE if on_gpu else 1) as pool:
        return dict(zip(sides, pool.map(play_on_own_stream, sides), strict=True))
