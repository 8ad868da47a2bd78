"""HOTA from boxes alone on kinds of object that the fit never saw. It needs $JOINTMC_DATA.

It trains the scorers of `fit=tracking` once without each kind, whose labels-only sequences are left out too.
Arguments are further settings of that fit.
"""

import sys
from dataclasses import replace

import hydra

from jointmc.core.config import convert
from jointmc.core.parallel import libraries_on_one_thread
from jointmc.experiment.commands.fit import configured_runs, sources_of
from jointmc.experiment.config import our_hydra, resolve
from jointmc.metrics.scoring import overall, score_sequence
from jointmc.pipeline.method import Method
from jointmc.pipeline.sequence import run_sequence
from jointmc.training.fit import FitSettings, fit_potentials

KINDS = ("dance", "sports", "kitti", "animals")


def kind_of(source):
    """By the names of its suite and sequence: MOT15 has a KITTI video too."""
    name = f"{source.clip.folder.parent.name} {source.clip.name}".lower()
    return next((number for number, kind in enumerate(KINDS) if kind in name), -1)


def main():
    with our_hydra():
        config = resolve(hydra.compose("fit", ["fit=tracking", *sys.argv[1:]]))
    settings, method = convert(config["fit"], FitSettings, "fit"), Method.from_config(config)
    sources = [source for run, run_config in configured_runs(config) for source in sources_of(run, run_config)]
    library = method.library.with_fits(fit_potentials(sources, settings, method, list(map(kind_of, sources))))
    by_suite = {}
    for source in sources:
        if kind_of(source) >= 0 and len(source.boxes) and source.clip.folder.parents[1].name == "boxes":
            tracks = run_sequence(source.clip, replace(source.method, library=library, leave_out=True)).tracks
            scores = score_sequence(source.labels, source.clip.video, tracks)
            by_suite.setdefault(source.clip.folder.parent.name, []).append(scores)
    print("| suite | HOTA without its kind |\n|---|---|")
    for suite, scores in by_suite.items():
        print(f"| {suite} | {overall(scores)['HOTA']:.1f} |")


if __name__ == "__main__":
    with libraries_on_one_thread():
        main()
