"""Gives each peer the score threshold, gap filling and Gaussian smoothing that suit it best on one suite."""

import hashlib
import json
import operator
import os
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache, reduce
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from jointmc.core.boxes import from_corners
from jointmc.core.files import atomic
from jointmc.core.tracks import Tracks
from jointmc.metrics.comparison import Comparison
from jointmc.metrics.hota import hota
from jointmc.metrics.scoring import overall, score_sequence

PEERS = ("ByteTrack", "OC-SORT", "BoT-SORT", "C-BIoU")
GRID = {
    "threshold": (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99),
    "fill_seconds": (0, 0.1, 0.25, 0.5, 1, 2),
    "sigma_frames": (0, 0.5, 1, 1.5, 2, 3, 5, 8),
}
MIDDLE = {"fill_seconds": 0.5, "sigma_frames": 1.5}
FIRST_THRESHOLDS = (0.2, 0.4, 0.6, 0.8, 0.95)
"""The first peer tries these, since detectors' scales differ. The others start from its best."""
KERNEL_SIGMAS = 4
WORKER = Path(__file__).with_name("peers.py")


class Peers:
    """The peers' process, and the file that remembers their best results."""

    def __init__(self, process, folder, cache_file):
        self.process, self.folder, self.cache_file = process, folder, cache_file
        self.version = self._answer()

    def run(self, peer, threshold, sequence):
        """Rows of frame, id and corners, and the CPU seconds that they took."""
        files = {name: str(self.folder / f"{name}.npy") for name in ("rows", "tracks")}
        np.save(files["rows"], sequence.rows)
        job = {"peer": peer, "threshold": threshold, "fps": sequence.video.fps}
        print(json.dumps(job | files), file=self.process.stdin, flush=True)
        seconds = float(self._answer())
        return np.load(files["tracks"]), seconds

    def best(self, suite):
        """For each peer, its best setting and the figures that it gives."""
        key = self._key(suite)
        known = json.loads(self.cache_file.read_text()) if self.cache_file.exists() else {}
        if key not in known:
            first = self._tune(PEERS[0], suite, FIRST_THRESHOLDS)
            others = {peer: self._tune(peer, suite, [first["threshold"]]) for peer in PEERS[1:]}
            known[key] = {PEERS[0]: first} | others
            self.cache_file.parent.mkdir(parents=True, exist_ok=True)
            with atomic(self.cache_file) as partial:
                partial.write_text(json.dumps(known, indent=1))
        return known[key]

    def _tune(self, peer, suite, thresholds):
        @cache
        def online(threshold):
            return [self.run(peer, threshold, sequence)[0] for sequence in suite]

        def tracks(threshold, fill_seconds, sigma_frames):
            return [
                finished(rows, fill_seconds * sequence.video.fps, sigma_frames)
                for rows, sequence in zip(online(threshold), suite, strict=True)
            ]

        starts = [{"threshold": threshold} | MIDDLE for threshold in thresholds]
        setting = climb(lambda **setting: hota_of(suite, tracks(**setting)), starts, GRID)
        return setting | figures_of(suite, tracks(**setting))

    def _key(self, suite):
        digest = hashlib.sha256(repr((self.version, PEERS, GRID, MIDDLE, FIRST_THRESHOLDS)).encode())
        for sequence in suite:
            truth, unscored = sequence.labels.tracks, sequence.labels.unscored
            arrays = [[float(sequence.video.fps)], sequence.rows, truth.frames, truth.ids, truth.boxes]
            arrays += [unscored.frames, unscored.boxes, unscored.distracting] if unscored else []
            for array in arrays:
                digest.update(np.asarray(array, np.float32).tobytes())
        return digest.hexdigest()

    def _answer(self):
        line = self.process.stdout.readline()
        if not line:
            raise SystemExit(f"{WORKER} has stopped. Does the environment of --peers hold the trackers package?")
        return line.strip()


@contextmanager
def peers_in(environment, cache_file):
    command = [environment / "bin/python", WORKER]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=one_thread) as process,
    ):
        yield Peers(process, Path(folder), cache_file)


def climb(score, starts, grid):
    """From the best start, steps along one axis of the grid after another, until no step raises the score."""
    remembered = cache(score)

    def height(setting):
        return remembered(**setting)

    def best_step(setting, axis):
        place = grid[axis].index(setting[axis])
        return max(
            [setting, *(setting | {axis: value} for value in grid[axis][max(place - 1, 0) : place + 2])], key=height
        )

    best, before = max(starts, key=height), None
    while best != before:
        before = best
        for axis in grid:
            while (step := best_step(best, axis)) != best:
                best = step
    return best


def finished(rows, longest_gap, sigma):
    """Tracks whose gaps of up to `longest_gap` frames are filled, and whose unbroken runs are smoothed."""
    if not len(rows):
        return Tracks.empty()
    rows = rows[np.lexsort((rows[:, 0], rows[:, 1]))]
    breaks = (np.diff(rows[:, 1]) != 0) | (np.diff(rows[:, 0]) - 1 > longest_gap)
    rows = np.vstack([_smoothed(_filled(run), sigma) for run in np.split(rows, np.flatnonzero(breaks) + 1)])
    frames, ids = np.rint(rows[:, :2]).astype(np.int32).T
    return Tracks(frames, ids, from_corners(rows[:, 2:]), np.ones(len(rows), np.float32)).in_frame_order()


def _filled(run):
    frames = np.arange(run[0, 0], run[-1, 0] + 1)
    return run if len(frames) == len(run) else np.column_stack([np.interp(frames, run[:, 0], one) for one in run.T])


def _smoothed(run, sigma):
    if not sigma or len(run) < 3:
        return run
    # Odd reflection continues the motion, so that the ends of a run are not pulled inwards.
    radius = int(np.ceil(KERNEL_SIGMAS * sigma))
    padded = np.pad(run[:, 2:], ((radius, radius), (0, 0)), "reflect", reflect_type="odd")
    return np.hstack([run[:, :2], gaussian_filter1d(padded, sigma, axis=0, radius=radius)[radius:-radius]])


def hota_of(suite, tracks):
    labels = (sequence.labels for sequence in suite)
    counts = (hota(Comparison.of(one.tracks, found, one.unscored)) for one, found in zip(labels, tracks, strict=True))
    return reduce(operator.add, counts).figures()["HOTA"]


def figures_of(suite, tracks):
    return overall([score_sequence(one.labels, one.video, found) for one, found in zip(suite, tracks, strict=True)])
