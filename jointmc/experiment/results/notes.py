"""What a reader of a result must know: generated data, and the stand-ins for the papers' components."""

from collections.abc import Mapping
from typing import Any

NOTES = {
    ("dataset", "demo"): "The demo's frames, detections and labels are generated.",
    ("dataset", "generated"): "The frames and labels are generated.",
}
STAND_INS = {
    ("flow", "default"): "DIS optical flow stands in for LDOF.",
    ("flow", "fast"): "DIS optical flow, at its fast setting, stands in for LDOF.",
    ("flow", "fine"): "DIS optical flow, at its fine setting, stands in for LDOF.",
    ("flow", "accurate"): "DeepFlow stands in for LDOF.",
    ("model", "sc"): "SC is this project's spectral clustering after Ochs, Malik and Brox, not their program.",
    ("scene", "pedestrians"): "The mean of the MOTS20-05 masks stands in for the pedestrian shape prior.",
    ("detector", "frcnn"): "Faster R-CNN's boxes are the stored ones, or else torchvision's.",
    ("detector", "detr"): "DETR is not in the papers. Where its boxes have masks, SAM stands in for DeepLab.",
    ("detector", "lsda"): "Unless its output is stored, selective search and an open classifier stand in for LSDA.",
    ("detector", "dpm_tracklets"): "The DPM and the tracklets' edge weights are this project's own.",
    ("detector", "deepmatching"): "Unless match files are stored, the patch matcher is this project's own.",
    ("export", "full"): "The masks are this project's own, in place of the dense segmentation of Ochs and Brox.",
}


def notes_on(config: Mapping[str, Any], notes: Mapping[tuple[str, str], str]) -> list[str]:
    return [note for (group, choice), note in notes.items() if config[group].get("name") == choice]
