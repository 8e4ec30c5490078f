"""Any device that PyTorch knows, if it works on this machine."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import nn


def device_of(model: nn.Module) -> torch.device:
    return next((weights.device for weights in model.parameters()), torch.device("cpu"))


def checked_device(name: str | torch.device) -> torch.device:
    try:
        device = torch.device(name)
    except RuntimeError:
        raise ValueError(
            f"device must be one that PyTorch knows, such as cpu, cuda:1 or mps, not {name!r}"
        ) from None
    try:
        torch.ones(1, device=device).cpu()
    except Exception as error:  # each backend fails in a way of its own
        cause = str(error).partition("\n")[0].partition(". ")[0].rstrip(".")
        raise ValueError(
            f"device {device} is not available here; use cpu. PyTorch says: {cause}"
        ) from error
    return device


@contextmanager
def explaining_full_memory(device: torch.device) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "out of memory" not in str(error):  # MPS has no class for this error
            raise
        raise MemoryError(f"{device} ran out of memory: lower the size or the batch") from error


@contextmanager
def seeded(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """Seed the generators of the CPU and of one device, and put them back afterwards."""
    with ExitStack() as forks:
        forks.enter_context(torch.random.fork_rng(devices=[]))
        torch.default_generator.manual_seed(seed)
        if device is not None and device.type != "cpu":
            forks.enter_context(torch.random.fork_rng([device], device_type=device.type))
            torch.manual_seed(seed)
        yield
