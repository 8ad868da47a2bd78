"""Scores and times the `trackers` package's trackers beside ours, on the same boxes of $JOINTMC_DATA.

    python -m venv outputs/peers && outputs/peers/bin/pip install trackers==2.6.1
    python scripts/benchmark_tracking.py --peers outputs/peers

Each peer gets the score threshold and gap filling that suit it best on these very sequences. Ours run with
the fits that left each sequence out.
"""

import argparse
import json
import subprocess
import time
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from jointmc.api import track_boxes
from jointmc.core.boxes import from_corners
from jointmc.core.config import build
from jointmc.core.parallel import libraries_on_one_thread
from jointmc.core.tracks import Tracks
from jointmc.experiment.config import compose
from jointmc.metrics.scoring import overall, score_sequence
from jointmc.pipeline.method import Method
from jointmc.pipeline.sequence import run_sequence

PEERS = ("SORTTracker", "ByteTrackTracker", "OCSORTTracker", "BoTSORTTracker")
THRESHOLDS = {"frcnn": (0.6, 0.8, 0.9, 0.95), "public": (0.1, 0.2, 0.3, 0.4)}
GAPS_IN_SECONDS = (0, 0.5, 1, 2)
OURS = ("model=boxes", "model=mce_det", "model=tracklets_traj", "model=joint", "potentials=paper")
KEYS = ("HOTA", "MOTA", "IDF1", "IDs")


def method_and_samples(detector, setting="model=joint"):
    given = {"dataset": "mot15", "dataset.split": "train", "detector": detector, "potentials.leave_out": True}
    config = compose(given | dict([setting.split("=")]))
    method = Method.from_config(config)
    samples = build(config["dataset"], "dataset").samples(Path(config["data_root"]), method.settings.cache_dir)
    return method, [sample.load() for sample in samples]


def rows_of(method, clip):
    found = method.detector.detect(clip, method.scene, 1).detections
    # The peers expect scores up to 1; ACF's reach about 100.
    scores = found.scores if found.scores.max() <= 1 else np.clip(found.scores / 100, 0, 1)
    return np.column_stack([found.frames, found.boxes, scores])


def run_peer(python, name, threshold, inputs):
    jobs = [{"name": name, "rows": rows.tolist(), "fps": fps, "threshold": threshold} for rows, fps in inputs]
    command = [python, Path(__file__).with_name("peers.py")]
    return json.loads(
        subprocess.run(command, input=json.dumps(jobs), stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def filled(rows, longest):
    rows = np.array(rows).reshape(-1, 6)
    rows = rows[np.lexsort((rows[:, 0], rows[:, 1]))]
    gaps = [(a, b) for a, b in pairwise(rows) if a[1] == b[1] and 1 < b[0] - a[0] <= longest + 1]
    rows = np.vstack([rows, *(np.linspace(a, b, int(b[0] - a[0]) + 1)[1:-1] for a, b in gaps)])
    frames, ids = np.rint(rows[:, :2]).astype(np.int32).T
    return Tracks(frames, ids, from_corners(rows[:, 2:]), np.ones(len(rows), np.float32))


def scored(samples, tracks):
    return overall(
        [score_sequence(labels, clip.video, one) for (clip, labels), one in zip(samples, tracks, strict=True)]
    )


def show(detector, name, figures):
    print(f"| {detector} | {name} | " + " | ".join(f"{round(figures[key], 1):g}" for key in KEYS) + " |", flush=True)


def accuracy(python):
    print("| boxes | tracker | " + " | ".join(KEYS) + " |\n" + "|---" * (2 + len(KEYS)) + "|")
    for detector, thresholds in THRESHOLDS.items():
        method, samples = method_and_samples(detector)
        inputs = [(rows_of(method, clip), clip.video.fps) for clip, _ in samples]
        for name in PEERS:
            results = [run_peer(python, name, threshold, inputs) for threshold in thresholds]
            tried = (
                scored(
                    samples, [filled(one["tracks"], gap * fps) for one, (_, fps) in zip(result, inputs, strict=True)]
                )
                for result, gap in product(results, GAPS_IN_SECONDS)
            )
            show(detector, name.removesuffix("Tracker"), max(tried, key=lambda figures: figures["HOTA"]))
        for setting in OURS:
            method, samples = method_and_samples(detector, setting)
            with libraries_on_one_thread():
                show(
                    detector,
                    f"`{setting}`",
                    scored(samples, [run_sequence(clip, method).tracks for clip, _ in samples]),
                )


def speed(python):
    method, samples = method_and_samples("frcnn")
    inputs = [(rows_of(method, clip), clip.video.fps) for clip, _ in samples]
    peer = [one["seconds"] for one in run_peer(python, "ByteTrackTracker", 0.6, inputs * 5)]
    print("\n| sequence | boxes | track_boxes, ms | times as fast as ByteTrack |\n" + "|---" * 4 + "|")
    results = {}
    for index, ((clip, _), (rows, fps)) in enumerate(zip(samples, inputs, strict=True)):
        times = []
        for _ in range(5):
            started = time.perf_counter()
            track_boxes(rows, fps=fps, scene="pedestrians")
            times.append(time.perf_counter() - started)
        results[clip.name] = np.array([len(rows), min(times), min(peer[index :: len(inputs)])])
    for name, (count, ours, theirs) in (results | {"all": sum(results.values())}).items():
        print(f"| {name} | {count:.0f} | {1000 * ours:.0f} | {theirs / ours:.1f} |")


def main():
    parts = {"accuracy": accuracy, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peers", type=Path, required=True, help="an environment with the trackers package")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    for name in args.only:
        parts[name](args.peers / "bin/python")


if __name__ == "__main__":
    main()
