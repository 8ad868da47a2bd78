"""Scores and times the `trackers` package's trackers beside ours, on the same boxes of $JOINTMC_DATA.

    python -m venv outputs/peers && outputs/peers/bin/pip install trackers==2.6.1
    python scripts/benchmark_tracking.py --peers outputs/peers

Each peer gets the score threshold, gap filling and Gaussian smoothing that suit it best on that very suite.
We run with default settings, and with the fits that left each video out. The parts:

    peers   each peer's best setting; it is searched once, and kept in --cache
    boxes   `track_boxes` against the peers; nobody sees a frame
    frames  our models on MOT15 with its frames, which the peers cannot use
    speed   CPU seconds beside ByteTrack's, and for a video ten times as long
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from peer_tuning import GRID, PEERS, figures_of, peers_in

from jointmc.core.arrays import Array
from jointmc.core.labels import Labels
from jointmc.core.parallel import libraries_on_one_thread
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video
from jointmc.detection.nodes import drop_unusable
from jointmc.experiment.config import compose, samples_of
from jointmc.formats.mot import read_boxes

ROOT = Path(__file__).resolve().parents[1]
BOX_SUITES = (
    *("mot17-sdp", "mot17-yolox", "dance", "kitti-car", "kitti-pedestrian"),
    *("sports-simulated", "animals-simulated", "drone-simulated"),
)
SUITES = {name: (f"boxes/{name}", "det.txt") for name in BOX_SUITES} | {
    "mot15-frcnn": ("MOT15/train", "det_frcnn.txt"),
    "mot15-public": ("MOT15/train", "det.txt"),
}
ABLATION = ("model=joint", "edges.cross.weight=0", "model=boxes")
MODELS = (*ABLATION, "model=tracklets_traj", "model=mce_det", "potentials=paper")
RUNS_WITH_FRAMES = [(boxes, model) for boxes in ("frcnn", "public") for model in MODELS] + [
    ("frcnn", f"detector.every={every} {model}") for every in (5, 10) for model in ABLATION
]
KEYS = ("HOTA", "DetA", "AssA", "MOTA", "IDF1", "IDs")
ACF_SCALE = 100
REPEATS = 10


@dataclass(frozen=True)
class Sequence:
    name: str
    video: Video
    labels: Labels
    rows: Array
    """Frame from 0, left, top, width, height, score."""


def load_suite(name):
    folder, detections = SUITES[name]
    data_root = Path(os.environ.get("JOINTMC_DATA", "data"))
    suite = []
    for sample in samples_of(compose({"dataset": "folder", "dataset.path": data_root / folder})):
        clip, labels = sample.load()
        found = drop_unusable(read_boxes(clip.folder / "det" / detections, clip.video), clip.video)
        # The peers expect scores up to 1.
        scores = np.clip(found.scores / ACF_SCALE, 0, 1) if name == "mot15-public" else found.scores
        suite.append(Sequence(clip.name, clip.video, labels, np.column_stack([found.frames, found.boxes, scores])))
    return suite


def track_boxes(rows, fps, **settings):
    from jointmc import api

    return api.track_boxes(rows, fps=fps, settings=settings)


def our_tracks(sequence):
    table = track_boxes(sequence.rows, sequence.video.fps, **{"potentials.leave_out": True})
    frames, ids = table[["frame", "id"]].to_numpy(np.int32).T
    return Tracks(frames, ids, table[["left", "top", "width", "height"]].to_numpy(), table["score"].to_numpy())


def our_seconds(rows, fps):
    started = time.process_time()
    track_boxes(rows, fps)
    return time.process_time() - started


def header(*captions):
    print()
    row(*captions)
    print("|---" * len(captions) + "|")


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def lead(ours, theirs):
    """Bold where we lose."""
    return f"**{ours - theirs:+.1f}**" if ours < theirs else f"{ours - theirs:+.1f}"


def show_peers(peers, names):
    header("suite", "peer", "threshold", "fill, s", "sigma, frames", *KEYS)
    for name in names:
        for peer, best in peers.best(load_suite(name)).items():
            row(name, peer, *(f"{best[axis]:g}" for axis in GRID), *(best[key] for key in KEYS))


def show_boxes(peers, names):
    results = {}
    header("HOTA", *PEERS, "best peer", "`track_boxes`", "lead")
    for name in names:
        suite = load_suite(name)
        theirs, ours = peers.best(suite), figures_of(suite, [our_tracks(sequence) for sequence in suite])
        best = max(theirs.values(), key=lambda figures: figures["HOTA"])
        hotas = [figures["HOTA"] for figures in (*theirs.values(), best, ours)]
        results[name] = hotas, best, ours
        row(name, *hotas, lead(ours["HOTA"], best["HOTA"]))
    if averaged := [results[name][0] for name in names if name in BOX_SUITES]:
        means = np.mean(averaged, axis=0).tolist()
        row(f"mean of the {len(averaged)} in `boxes/`", *means, lead(means[-1], means[-2]))
    header("`track_boxes`, and its lead over the best peer", *KEYS[:-1], "IDs: ours, the peer's")
    for name, (_, best, ours) in results.items():
        switches = f"{ours['IDs']}, {best['IDs']}"
        shares = (f"{ours[key]:.1f} ({lead(ours[key], best[key])})" for key in KEYS[:-1])
        row(name, *shares, f"**{switches}**" if ours["IDs"] > best["IDs"] else switches)


def show_frames(peers, names):
    header("MOT15 with frames: boxes", "setting", *KEYS)
    for detector, setting in RUNS_WITH_FRAMES:
        with tempfile.TemporaryDirectory() as folder:
            options = ["dataset=mot15", "dataset.split=train", f"detector={detector}", *setting.split()]
            options += ["potentials.leave_out=true", "export=minimal", f"hydra.run.dir={folder}"]
            run = subprocess.run([sys.executable, ROOT / "run.py", *options], capture_output=True, text=True)
            if run.returncode:
                raise SystemExit(f"jointmc {' '.join(options)} failed:\n{run.stdout}{run.stderr}")
            figures = json.loads(Path(folder, "metrics.json").read_text())["overall"]
        row(detector, f"`{setting}`", *(figures[key] for key in KEYS))


def show_speed(peers, names):
    def compare(name, boxes, ours, theirs):
        ratio = f"{ours / theirs:.2f}"
        row(name, int(boxes), f"{ours:.2f}", f"{theirs:.2f}", f"**{ratio}**" if ours > theirs else ratio)

    header("CPU seconds", "boxes", "`track_boxes`", "ByteTrack", "ratio")
    suites, totals = {name: load_suite(name) for name in names}, np.zeros(3)
    for name, suite in suites.items():
        threshold = peers.best(suite)["ByteTrack"]["threshold"]
        # The first sequence runs twice, and its first run warms both sides up.
        measured = [
            (len(one.rows), our_seconds(one.rows, one.video.fps), peers.run("ByteTrack", threshold, one)[1])
            for one in (suite[0], *suite)
        ]
        sums = np.sum(measured[1:], axis=0)
        compare(name, *sums)
        totals += sums
    compare("all", *totals)
    show_growth(suites[names[0]][-1])


def show_growth(sequence):
    header(f"{sequence.name}, repeated", "boxes", "CPU seconds", "microseconds a box")
    for repeats in (1, REPEATS):
        rows = np.tile(sequence.rows, (repeats, 1))
        rows[:, 0] += np.repeat(np.arange(repeats) * len(sequence.video), len(sequence.rows))
        seconds = our_seconds(rows, sequence.video.fps)
        row(f"{repeats}x", len(rows), f"{seconds:.2f}", 1e6 * seconds / len(rows))


def main():
    parts = {"peers": show_peers, "boxes": show_boxes, "frames": show_frames, "speed": show_speed}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peers", type=Path, required=True, help="an environment with the trackers package")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES), metavar="SUITE")
    parser.add_argument("--cache", type=Path, default=ROOT / "outputs/peers.json", help="the peers' best results")
    args = parser.parse_args()
    with peers_in(args.peers, args.cache) as peers, libraries_on_one_thread():
        for name in args.only:
            parts[name](peers, args.suites)


if __name__ == "__main__":
    main()
