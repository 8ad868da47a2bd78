"""Refuses a job that would not fit, before it starts."""

import shutil

import psutil

from jointmc.core.errors import UserError
from jointmc.core.video import Clip
from jointmc.pipeline.method import Method
from jointmc.pipeline.settings import GIGABYTE

BASE_MEMORY = 0.4 * GIGABYTE
MEMORY_PER_SITE = 300
"""Bytes for each grid site in each frame of a window, with room for fast motion and its short trajectories."""
MEMORY_PER_FRAME = 160
MOST_FRAMES = 10**7
MEMORY_PER_PIXEL = 40
DISK_PER_SITE = 60
DISK_PER_FRAME = 500_000
"""Its view, its changes from the plate and its regions, on a grid of fixed size."""
MEMORY_PER_LOOK = 1_300_000
"""Bytes for each frame of a window in which the video's own regions are found."""


def memory_per_window(clip: Clip, method: Method) -> float:
    per_frame = MEMORY_PER_SITE * _sites(clip, method) + MEMORY_PER_LOOK * method.finds_objects_in(clip)
    return per_frame * min(len(clip.video), method.windows.length)


def windows_at_once(clip: Clip, method: Method) -> int:
    """Large windows take turns, so that more cores do not cost much more memory."""
    budget = min(0.8 * GIGABYTE, _memory_limit(method) - BASE_MEMORY)
    return int(max(min(method.settings.threads, budget // max(memory_per_window(clip, method), 1)), 1))


def refuse_if_too_large(clip: Clip, method: Method) -> None:
    """Whether or not its stages are cached."""
    video, settings = clip.video, method.settings
    if len(video) > MOST_FRAMES:
        raise UserError(
            f"{clip.name} reaches frame {video.whole_length}, and the limit is {MOST_FRAMES} frames. "
            "If its frame numbers are time stamps, count them from 1; else set dataset.start= and dataset.stop=."
        )
    memory, way_out = BASE_MEMORY + MEMORY_PER_FRAME * len(video), "Set dataset.start= and dataset.stop=,"
    if method.has_trajectories:
        frames_in_flight = MEMORY_PER_PIXEL * video.width * video.height * (settings.threads + 2)
        memory += max(memory_per_window(clip, method), frames_in_flight)
        way_out = "Raise sampling= (twice the spacing needs a quarter), lower windows.length=,"
    if memory > _memory_limit(method):
        raise UserError(
            f"{_job(clip, method)} needs about {memory / GIGABYTE:.1f} GB of memory, and the limit is "
            f"{_memory_limit(method) / GIGABYTE:.1f} GB. {way_out} or set memory_limit_gb=."
        )


def refuse_if_disk_is_short(clip: Clip, method: Method) -> None:
    folder = method.settings.cache_dir
    folder.mkdir(parents=True, exist_ok=True)
    disk = (DISK_PER_SITE * _sites(clip, method) + DISK_PER_FRAME) * len(clip.video)
    free = shutil.disk_usage(folder).free
    if disk > free:
        raise UserError(
            f"{_job(clip, method)} needs about {disk / GIGABYTE:.1f} GB in {folder}, which has "
            f"{free / GIGABYTE:.1f} GB free. Raise sampling= or dataset.stride=, or move cache_dir=."
        )


def _job(clip: Clip, method: Method) -> str:
    video = clip.video
    size = f" of {video.width}x{video.height} at sampling={method.settings.sampling}" * method.has_trajectories
    return f"{clip.name} ({len(video)} frames{size})"


def _sites(clip: Clip, method: Method) -> float:
    return clip.video.width * clip.video.height / method.settings.sampling**2


def _memory_limit(method: Method) -> float:
    return method.settings.memory_limit or psutil.virtual_memory().total
