"""Trajectories that a user brings, in place of those that follow the flow."""

import hashlib
from dataclasses import dataclass

import numpy as np

from jointmc.core.trajectories import Trajectories
from jointmc.core.video import Clip, Video
from jointmc.formats.folders import file_of_sequence
from jointmc.formats.point_table import trajectories_of
from jointmc.formats.table import Table, read_table

PointSource = str | Table
"""The setting `trajectories`, or a caller's DataFrame."""


@dataclass(frozen=True)
class GivenPoints:
    trajectories: Trajectories
    spacing: int
    """The side of the square that each point has to itself. It stands for `sampling`."""
    identity: str

    @staticmethod
    def of(source: PointSource, clip: Clip) -> GivenPoints:
        """Frames count from 1 in files, and from 0 in DataFrames."""
        if isinstance(source, str):
            table = read_table(file_of_sequence("trajectories", source, clip.name, (".csv", ".txt")))
            found = trajectories_of(table, clip.video, first_frame=1)
        else:
            found = trajectories_of(source, clip.video, first_frame=0)
        digest = hashlib.sha256(b"".join(array.tobytes() for array in vars(found).values()))
        return GivenPoints(found, _spacing(found, clip.video), digest.hexdigest())


def _spacing(trajectories: Trajectories, video: Video) -> int:
    counts = np.bincount(trajectories.point_frames())
    return max(round(np.sqrt(video.width * video.height / np.median(counts[counts > 0]))), 1)
