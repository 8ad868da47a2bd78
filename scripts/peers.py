"""Runs the trackers of the `trackers` package. It runs in that package's own environment.

It prints the package's version. Then each line of input is a job in JSON, which names a file of rows (frame,
left, top, width, height, score) and a file for the tracks (frame, id, x1, y1, x2, y2). The answer is its CPU seconds.
"""

import json
import sys
import time
from importlib.metadata import version

import numpy as np
import supervision
import trackers


def tracker_of(peer, fps, threshold):
    common = {"frame_rate": fps, "high_conf_det_threshold": threshold}
    if peer == "OC-SORT":
        return trackers.OCSORTTracker(**common)
    common["track_activation_threshold"] = threshold
    if peer == "BoT-SORT":
        return trackers.BoTSORTTracker(**common, enable_cmc=False)
    return {"ByteTrack": trackers.ByteTrackTracker, "C-BIoU": trackers.CBIoUTracker}[peer](**common)


def track(tracker, rows):
    tracks = [np.empty((0, 6))]
    frame_starts = np.searchsorted(rows[:, 0], np.arange(1, rows[:, 0].max(initial=0) + 1))
    for frame, here in enumerate(np.split(rows, frame_starts)):
        corners = np.hstack([here[:, 1:3], here[:, 1:3] + here[:, 3:5]])
        found = tracker.update(supervision.Detections(corners, confidence=here[:, 5]))
        if len(found):
            boxes = np.column_stack([np.full(len(found), frame), found.tracker_id, found.xyxy])
            tracks.append(boxes[found.tracker_id >= 0])
    return np.vstack(tracks)


def main():
    print(version("trackers"), flush=True)
    for job in map(json.loads, sys.stdin):
        rows = np.load(job["rows"])
        started = time.process_time()
        tracks = track(tracker_of(job["peer"], job["fps"], job["threshold"]), rows)
        seconds = time.process_time() - started
        np.save(job["tracks"], tracks)
        print(seconds, flush=True)


if __name__ == "__main__":
    main()
