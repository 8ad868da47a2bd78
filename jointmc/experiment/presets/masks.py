"""Model-labelled pedestrian masks, in place of those behind table 2 of the 2016 paper."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from jointmc.core.config import convert
from jointmc.core.detections import Detections
from jointmc.core.errors import UserError
from jointmc.detection.sam import Sam
from jointmc.experiment.config import samples_of
from jointmc.experiment.results.export import mask_names
from jointmc.formats.label_maps import write_label_map
from jointmc.metrics.detector import paint_masks
from jointmc.pipeline.settings import Settings

EVERY = 20


def add_model_labelled(config: dict[str, Any], mirror: Path) -> None:
    """Links the dataset's sequences into `mirror`, with SAM's masks of the true boxes as their `gt/masks`."""
    settings, root = Settings.from_config(config), Path(config["data_root"]).expanduser()
    sam = convert(config["detector"]["sam"], Sam, "detector.sam")
    if config["detector"]["masks"] == "sam":
        raise UserError("A run that uses SAM's masks cannot be scored against them. Set detector.masks=template.")
    for sample in samples_of(config):
        clip, labels = sample.load()
        assert clip.folder is not None
        folder = mirror / clip.folder.relative_to(root)
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "gt").mkdir(parents=True)
        for path in [*clip.folder.iterdir(), *clip.folder.glob("gt/*.txt")]:
            if path.name != "gt":
                (folder / path.relative_to(clip.folder)).symlink_to(path.absolute())
        if labels.tracks is None:
            continue
        tracks = labels.tracks.select(labels.tracks.frames % EVERY == 0)
        # Whoever stands lower in the picture is nearer.
        tracks = tracks.select(np.argsort(-tracks.boxes[:, 1] - tracks.boxes[:, 3], kind="stable"))
        video = replace(clip.video, selection=clip.video.selection[::EVERY])
        people = Detections(tracks.frames // EVERY, tracks.boxes.astype(np.float32), tracks.scores)
        people = sam.with_masks(people, video, config["detector"]["device"], settings.threads)
        ids = np.unique(tracks.ids, return_inverse=True)[1] + 1
        for frame, name in enumerate(mask_names(video)):
            here = people.frames == frame
            painted = paint_masks(people.select(here), (video.height, video.width))
            write_label_map(folder / "gt/masks" / name, np.append(0, ids[here])[painted])
