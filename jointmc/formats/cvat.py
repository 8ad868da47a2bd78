"""Tracks as the archive that CVAT imports under the name "CVAT 1.1"."""

import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from jointmc.core.boxes import to_corners
from jointmc.core.files import atomic
from jointmc.core.tracks import Tracks
from jointmc.core.video import Video

_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def write_cvat(path: Path, tracks: Tracks, video: Video) -> None:
    """Frames count from 0 in the whole video, so the archive fits a task that was made of the same file."""
    names = {track_id: _NOT_IN_XML.sub("_", name) for track_id, name in tracks.class_names().items()}
    root = Element("annotations")
    _with_texts(root, version="1.1")
    task = _with_texts(
        SubElement(SubElement(root, "meta"), "task"),
        size=video.whole_length,
        mode="interpolation",
        start_frame=0,
        stop_frame=video.whole_length - 1,
    )
    labels = SubElement(task, "labels")
    for name in sorted(set(names.values())):
        _with_texts(SubElement(labels, "label"), name=name, type="rectangle", attributes="")
    _with_texts(SubElement(task, "original_size"), width=video.width, height=video.height)
    for track in tracks.one_by_one():
        _add_boxes(
            SubElement(root, "track", id=str(track.ids[0]), label=names[track.ids[0]], source="auto"), track, video
        )
    indent(root)
    # ZipInfo's fixed date makes equal tracks give equal bytes.
    member = zipfile.ZipInfo("annotations.xml")
    member.compress_type = zipfile.ZIP_DEFLATED
    with atomic(path) as partial, zipfile.ZipFile(partial, "w") as archive, archive.open(member, "w") as file:
        ElementTree(root).write(file, "utf-8", xml_declaration=True)


def _add_boxes(element: Element, track: Tracks, video: Video) -> None:
    """CVAT shows a track until a box says that it is outside."""
    frames = video.to_whole(track.frames).tolist()
    for frame, following, corners in zip(frames, [*frames[1:], None], to_corners(track.boxes).tolist(), strict=True):
        box = {key: f"{value:.2f}" for key, value in zip(("xtl", "ytl", "xbr", "ybr"), corners, strict=True)}
        box |= {"keyframe": "1", "occluded": "0", "z_order": "0"}
        SubElement(element, "box", box, frame=str(frame), outside="0")
        if following != frame + video.selection.step and frame + 1 < video.whole_length:
            SubElement(element, "box", box, frame=str(frame + 1), outside="1")


def _with_texts(parent: Element, **children: object) -> Element:
    for tag, text in children.items():
        SubElement(parent, tag).text = str(text)
    return parent
