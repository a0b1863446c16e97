"""The stage that plays a round of games."""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import torch
from tqdm import tqdm

from . import bridge, weights
from .network import Network, Parameters
from .run import Run, Shard

# While some sizes make their moves on the processor, another has the GPU. The threads last, as
# each keeps its own plans for convolutions.
SIZE_THREADS = ThreadPoolExecutor(3)
# A GPU plans its convolutions anew for each length of batch, so lengths are multiples of this.
BATCH_STEP = 256

Player = Callable[[bridge.Arena], None]


def generate(run: Run, parameters: Parameters, number: int, shard: Shard) -> dict[int, list[float]]:
    """Plays what is missing of round `number`. For each size played, gives the margin over each style."""
    on_gpu = parameters["stem"].is_cuda
    finish = gpu_player(parameters) if on_gpu else engine_player(parameters)

    def play(side: int) -> list[float]:
        numbers = shard.of(run.recipe.games[side])
        arena = bridge.Arena(run.recipe, side, numbers, run.recipe.seed_for("games", number, side))
        finish(arena)
        run.save_games(number, side, shard, arena.encode())
        return arena.margins()

    sides = [side for side in sorted(run.recipe.games, reverse=True) if run.lacks_games(number, side, shard)]
    if not on_gpu:
        return {side: play(side) for side in tqdm(sides, "generate", unit="size", leave=False, disable=None)}
    return dict(zip(sides, SIZE_THREADS.map(play, sides), strict=True))


def engine_player(parameters: Parameters) -> Player:
    """On a processor the engine's integers are several times as fast as PyTorch."""
    encoded = weights.encode(parameters)

    def finish(arena: bridge.Arena) -> None:
        answers = torch.zeros(arena.most_questions, 1 + arena.side**2)
        while arena.questions():
            arena.answer(encoded, answers)
            arena.tell(answers)

    return finish


def gpu_player(parameters: Parameters) -> Player:
    device = parameters["stem"].device
    rounded = weights.decode(weights.encode(parameters))
    network = Network({name: tensor.to(device) for name, tensor in rounded.items()}, torch.float16)
    torch.cuda.synchronize()
    # Threads that issue their operations in turns fight over the interpreter.
    issuing = threading.Lock()

    @torch.inference_mode()
    def finish(arena: bridge.Arena) -> None:
        stream = stream_of(arena.side)
        rows = bridge.input_rows(arena.most_questions, arena.side, device)
        answers = bridge.host_tensor(arena.most_questions, 1 + arena.side**2, torch.float32, device)
        while count := arena.questions():
            arena.ask(rows)
            batch = slice(count + -count % BATCH_STEP)
            with issuing, torch.cuda.stream(stream):
                outputs = network(bridge.unpack(rows[batch].to(device, non_blocking=True), arena.side))
                answers[batch].copy_(torch.cat([outputs.value.unsqueeze(1), outputs.logits], 1), non_blocking=True)
            stream.synchronize()
            arena.tell(answers)

    return finish


@functools.cache
def stream_of(side: int) -> torch.cuda.Stream:
    """Each size keeps its stream, and so the memory that was set aside for it."""
    return torch.cuda.Stream()
