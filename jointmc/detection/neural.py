"""Running PyTorch: the device, precision, image tensors and failures to load."""

import importlib.util
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np

from jointmc.core.arrays import Image
from jointmc.core.errors import UserError

NEURAL_PACKAGES = ("torch", "torchvision", "transformers", "timm")
_LOADING = RLock()
"""transformers imports its models lazily, which fails when two threads do so at once."""


def require_neural(option: str, ways_out: str) -> None:
    if missing := [package for package in NEURAL_PACKAGES if importlib.util.find_spec(package) is None]:
        raise UserError(
            f"{option} needs the PyTorch extra ({', '.join(missing)} not installed). "
            f"Run `make install-neural`. {ways_out}"
        )


@contextmanager
def inference(option: str, device_name: str | None, threads: int, ways_out: str) -> Iterator[Any]:
    """Yields the device to run on, which is a GPU if there is one."""
    require_neural(option, ways_out)
    import torch

    try:
        device = torch.device(device_name or torch.accelerator.current_accelerator(True) or "cpu")
        torch.empty(1, device=device)
    except (RuntimeError, AssertionError) as error:
        raise UserError(f"Cannot use the device {device_name} for {option}: {_first_line(error)} Try cpu.") from error
    torch.set_num_threads(threads)
    with torch.inference_mode():
        yield device


def half_precision(device: Any) -> Any:
    """A context that computes in bfloat16 where the hardware does so natively, and else changes nothing."""
    import torch

    native = {"cpu": torch.cpu._is_avx512_bf16_supported, "cuda": lambda: torch.cuda.is_bf16_supported(False)}
    return torch.autocast(device.type, torch.bfloat16, enabled=native.get(device.type, bool)())


def as_tensor(images: list[Image], device: Any) -> Any:
    """(n, 3, height, width) RGB in [0, 1], with the channels last in memory."""
    import torch

    return torch.from_numpy(np.stack(images)[..., ::-1].copy()).to(device).permute(0, 3, 1, 2) / 255


def standardised(images: Any) -> Any:
    """Scales a tensor of images by ImageNet's statistics, as the networks here expect."""
    mean, deviation = images.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    return (images - mean) / deviation


@contextmanager
def loading(setting: str, ways_out: str) -> Iterator[None]:
    """Turns a failure to fetch or read weights into a message for the user."""
    try:
        with _LOADING:
            yield
    except Exception as error:  # The hub, urllib, pickle and safetensors share no narrower type.
        raise UserError(f"Cannot load {setting}: {_first_line(error)} {ways_out}") from error


def model_location(weights: str) -> str:
    """A folder on disk, or else a Hugging Face name, whose slash `Path` would turn round on Windows."""
    folder = Path(weights).expanduser()
    return str(folder) if folder.exists() else weights


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".:") + "."
