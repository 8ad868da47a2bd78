"""Times whole runs against the yardstick Y, with the peak memory and the seconds of each stage.

    python scripts/benchmark_speed.py [NAME ...]

Y is the CPU time, on one thread, to read the same frames as grey images and run OpenCV's DIS flow (medium
preset) forward and backward at full size. It is measured here, on pairs from the middle of every sequence.
Each run starts from an empty stage cache unless its name says otherwise; numba's cache is warm.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import chain, cycle, islice, pairwise
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from jointmc.experiment.config import compose, samples_of
from jointmc.experiment.overrides import values_of, words_of
from jointmc.formats.h264 import h264_writer
from jointmc.training.map_truth import boxes_of_regions

YARDSTICK_PAIRS = 8
MOT = "dataset=mot15 dataset.split=train detector=frcnn"
CAMPUS = "dataset=tud dataset.sequences=TUD-Campus export=minimal"
CARS = "dataset=fbms59 dataset.sequences=cars1 export=minimal"
LARGE = "dataset=video dataset.path={scratch}/1080p.mp4"
SPIDER = "dataset=video dataset.path={data}/clips/animals/spider/video.mp4"
BOXED = "detector=file detector.path={scratch}/1080p.txt"
CASES = {
    "1080p-moving": f"{LARGE} export=minimal",
    "1080p-moving-cached": f"{LARGE} export=minimal prior=0.6",
    "1080p-moving-full": LARGE,
    "1080p-boxes": f"{LARGE} {BOXED} export=minimal",
    "1080p-still": f"{SPIDER} export=minimal",
    "1080p-still-full": SPIDER,
    "4k": "dataset=video dataset.path={scratch}/4k.mp4 export=minimal",
    "api-1080p": f"{LARGE} dataset.stop=60",
    "davis": "dataset=davis export=minimal",
    "davis-cached": "dataset=davis export=minimal prior=0.6",
    "davis-fast": "dataset=davis export=minimal flow=fast",
    "davis-full": "dataset=davis",
    "api": "dataset=video dataset.path={data}/DAVIS/JPEGImages/480p/dog",
    "fbms-paper": "dataset=fbms59 dataset.split=test model=mce potentials=paper",
    "mot": f"{MOT} export=minimal",
    "mot-cached": f"{MOT} export=minimal prior=0.6",
    "mot-full": MOT,
    "mot-boxes": f"{MOT} model=boxes export=minimal",
    "2000-frames": "dataset=video dataset.path={scratch}/long.mp4 dataset.stop=2000 export=minimal",
    "20000-frames": "dataset=video dataset.path={scratch}/long.mp4 export=minimal",
    **{name: f"{CAMPUS} detector={name}" for name in ("public", "dpm_tracklets", "deepmatching")},
    **{name: f"{CAMPUS} model={name}" for name in ("mce", "mce_det", "tracklets_traj", "mc", "mc_pp", "sc")},
    "davis-detr": "dataset=davis dataset.sequences=[dog,libby] detector=detr",
    "davis-detr-sam": "dataset=davis dataset.sequences=[dog,libby] detector=detr detector.every=5 dense.refine=sam",
    "accurate": f"{CARS} flow=accurate",
    **{name: f"{CARS} detector={name}" for name in ("detr", "lsda")},
}
CLIPS = {"1080p": ((1920, 1080), 300), "4k": ((3840, 2160), 300), "long": ((320, 180), 20_000)}
API = (
    "import sys; from jointmc.api import track; track(sys.argv[1], stop=int(sys.argv[2]), cache_dir=sys.argv[3]).tracks"
)


def write_clip(name, scratch):
    """A DAVIS sequence at another size, played back and forth, and the boxes of its labels."""
    (width, height), length = CLIPS[name]
    clip, labels = samples_of(compose({"dataset": "davis", "dataset.sequences": "horsejump-high"}))[0].load()
    frames = [cv2.resize(image, (width, height)) for image in clip.video.frames()]
    order = list(islice(cycle([*range(len(frames)), *range(len(frames) - 2, 0, -1)]), length))
    with h264_writer(scratch / f"{name}.mp4", width, height, 25) as write:
        for frame in order:
            write(frames[frame])
    boxes = boxes_of_regions(labels, clip.video).boxes[order] * width / clip.video.width
    rows = np.column_stack([np.arange(length) + 1, np.full(length, -1), boxes])
    np.savetxt(scratch / f"{name}.txt", rows, "%g", ",")


@cache
def yardstick(dataset_line):
    config, seconds = compose(values_of(dataset_line)), 0.0
    cv2.setNumThreads(1)
    for sample in samples_of(config):
        video, dis = sample.load()[0].video, cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        frames = video.selection[len(video) // 3 :][: YARDSTICK_PAIRS + 1]
        greys = (cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in video.read(frames))
        # Reaching the first frame of a video file may take many others.
        start = next(greys)
        started = time.process_time()
        for first, second in pairwise(chain([start], greys)):
            dis.calc(first, second, None), dis.calc(second, first, None)
        seconds += (time.process_time() - started) / (len(frames) - 1) * (len(video) - 1)
    return seconds


def measured(command, folder):
    """(wall seconds, CPU seconds, peak gigabytes, exit status) of the process and its children."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return (time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6, process.returncode)


def run_case(name, line, scratch):
    folder, stages = scratch / "runs" / name, Counter()
    cache_dir, program = (
        scratch / "caches" / name.removesuffix("-cached"),
        [sys.executable, Path("run.py").absolute()],
    )
    command = [*program, *words_of(line), f"cache_dir={cache_dir}", f"hydra.run.dir={folder}"]
    if name.startswith("api"):
        values = values_of(line)
        command = [sys.executable, "-c", API, values["dataset.path"], str(values.get("dataset.stop", 10**6)), cache_dir]
    y = yardstick(" ".join(word for word in words_of(line) if word.startswith("dataset")))
    # A child's peak memory starts at its parent's, so a small process launches it.
    with ProcessPoolExecutor(1, get_context("spawn")) as launcher:
        wall, cpu, memory, status = launcher.submit(measured, command, scratch).result()
    if status:
        return f"| {name} | failed; it may need the PyTorch extra |"
    if (folder / "run.json").exists():
        for outcome in json.loads((folder / "run.json").read_text())["sequences"].values():
            stages.update(outcome["stage_seconds"])
    parts = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in stages.items() if seconds >= 0.05)
    return f"| {name} | {cpu / y:.2f} | {wall:.1f} | {cpu / wall:.2f} | {memory:.2f} | {parts} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(CASES)}")
    names, data = (parser.parse_args().names or list(CASES), Path(os.environ.get("JOINTMC_DATA", "data")).absolute())
    os.environ["JOINTMC_DATA"] = str(data)
    with TemporaryDirectory() as folder:
        scratch, program = Path(folder), [sys.executable, Path("run.py").absolute()]
        for clip in CLIPS:
            if any(f"/{clip}.mp4" in CASES[name] for name in names):
                write_clip(clip, scratch)
        for warm_up in ("potentials=paper", "potentials=learned"):
            measured([*program, warm_up, f"cache_dir={scratch}/caches/demo"], scratch)
        for words in ("--help", "prior=2"):
            print(f"`{words}` answers in {measured([*program, words], scratch)[0]:.2f} s")
        print("| run | CPU, in Y | seconds | busy cores | GB | seconds by stage |\n" + "|---" * 6 + "|")
        for name in names:
            print(run_case(name, CASES[name].format(scratch=scratch, data=data), scratch), flush=True)


if __name__ == "__main__":
    main()
