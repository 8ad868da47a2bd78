"""Trains a `Network` with PyTorch."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from jointmc.core.arrays import Array
from jointmc.potentials.network import Network, layout, run

Batch = tuple[Array, Array, Array]
"""Features, targets and weights, each (examples, rows, columns, channels)."""
WARM_UP = 0.06
WEIGHT_DECAY = 0.02
LARGEST_GRADIENT = 2.0
CROSS_ENTROPY_WEIGHT = 3.0
OVERLAP_FLOOR = 8.0
"""Pixels that are added to each intersection and union, so that an empty frame has a loss too."""
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
MATRIX_RATE = 4.0
MOMENTUM = 0.9


class UNet(nn.Module):
    def __init__(self, features: list[str], widths: list[int]) -> None:
        super().__init__()
        self.features, self.widths = features, widths
        self.layers = nn.ModuleList()
        for one in layout(len(features), widths):
            convolution = nn.Conv2d(
                one.inputs, one.outputs, one.size, one.stride, one.size // 2, bias=not one.rectified
            )
            rest = [nn.BatchNorm2d(one.outputs), nn.ReLU(inplace=True)] if one.rectified else []
            self.layers.append(nn.Sequential(convolution, *rest))
        self.to(memory_format=torch.channels_last)

    def forward(self, maps: Any) -> Any:
        doubled = partial(functional.interpolate, scale_factor=2, mode="bilinear")
        return run(maps, len(self.widths), iter(self.layers), doubled)

    def exported(self) -> Network:
        self.eval()
        values = []
        for convolution, *rest in self.layers:
            fused = nn.utils.fuse_conv_bn_eval(convolution, rest[0]) if rest else convolution
            values += [fused.weight.permute(2, 3, 1, 0).flatten(), fused.bias]
        parameters = torch.cat(values).detach().numpy().astype("<f2").tobytes()
        return Network(self.features, self.widths, parameters)


def train_unet(model: UNet, batches: Iterator[Batch], steps: int, rate: float) -> None:
    """The inner convolutions take orthogonalised steps (Muon; Jordan et al. 2024), which need far fewer than Adam."""
    matrices = [layer[0].weight for layer in model.layers[1:-1]]
    velocities = [torch.zeros_like(matrix) for matrix in matrices]
    others = [one for one in model.parameters() if not any(one is matrix for matrix in matrices)]
    adam = torch.optim.AdamW(others, rate, weight_decay=0)
    model.train()
    for step, batch in zip(range(steps), batches, strict=False):
        features, targets, weights = (torch.from_numpy(part).permute(0, 3, 1, 2) for part in batch)
        model.zero_grad()
        _loss(model(features), targets, weights).backward()
        nn.utils.clip_grad_norm_(model.parameters(), LARGEST_GRADIENT)
        now = rate * min((step + 1) / (WARM_UP * steps), 1.02 - step / steps)
        adam.param_groups[0]["lr"] = now
        adam.step()
        with torch.no_grad():
            for matrix, velocity in zip(matrices, velocities, strict=True):
                velocity.mul_(MOMENTUM).add_(matrix.grad)
                direction = _orthogonalised((matrix.grad + MOMENTUM * velocity).flatten(1)).view(matrix.shape)
                matrix.mul_(1 - MATRIX_RATE * now * WEIGHT_DECAY).sub_(direction, alpha=MATRIX_RATE * now)


def _orthogonalised(matrix: Any) -> Any:
    """Has about the same singular vectors, and singular values near 1."""
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix


def _loss(logits: Any, targets: Any, weights: Any) -> Any:
    """Cross entropy, and one minus each example's soft IoU, so that small objects count too."""
    entropy = functional.binary_cross_entropy_with_logits(logits, targets, weights)
    found = logits.sigmoid()
    common = (torch.minimum(found, targets) * weights).sum(dim=(1, 2, 3))
    union = (torch.maximum(found, targets) * weights).sum(dim=(1, 2, 3))
    overlap = (common + OVERLAP_FLOOR) / (union + OVERLAP_FLOOR)
    return CROSS_ENTROPY_WEIGHT * entropy + 1 - overlap.mean()


def seeded(seed: int) -> np.random.Generator:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    return np.random.default_rng(seed)
