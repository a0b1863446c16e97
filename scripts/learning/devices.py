"""Where the network trains, and what a GPU needs to be kept busy."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch
from torch.nn import functional

WORKERS = ThreadPoolExecutor(os.cpu_count())
AMPERE = (8, 0)

T = TypeVar("T")


def fastest() -> torch.device:
    """PyTorch also reports a GPU that it has no kernels for, so only running some tells."""
    if torch.cuda.is_available():
        try:
            image = torch.ones(1, 8, 3, 3, device="cuda")
            (functional.conv2d(image, image, padding=1) @ image).sum().item()
            return torch.device("cuda")
        except RuntimeError as error:
            cause = str(error).partition("\n")[0]
            print(f"training on the processor, as this PyTorch cannot use the GPU: {cause}", file=sys.stderr)
    return torch.device("cpu")


def working_type(device: torch.device) -> torch.dtype:
    """Cards before Ampere lack bfloat16, and small gradients would vanish in their float16."""
    has_bfloat16 = device.type == "cuda" and torch.cuda.get_device_capability(device) >= AMPERE
    return torch.bfloat16 if has_bfloat16 else torch.float32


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
