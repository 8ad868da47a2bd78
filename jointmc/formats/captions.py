"""What the captions of a table of boxes mean, in files and in DataFrames."""

import re
from collections.abc import Sequence


def _of_box(names: str) -> str:
    return f"(bb|bbox|box|boundingbox)?({names})"


_CENTRE = "(c|center|centre|ctr|mid)"
_SPELLINGS = {
    "frame": "frames?|(frame|frm)(id|no|nr|num|number|index|idx|count)",
    "track id": "(track|tracker|tracking|tracklet)(id|no|nr|num|number)?|tid",
    "id": "id|identity|(object|obj|person|target|instance)(id)?",
    "left": _of_box("left|leftx|xleft|x0|x1|xmin|minx|xtl|tlx|xtopleft|topleftx"),
    "top": _of_box("top|topy|ytop|y0|y1|ymin|miny|ytl|tly|ytopleft|toplefty"),
    "right": _of_box("right|rightx|xright|x2|xmax|maxx|xbr|brx|xbottomright|bottomrightx"),
    "bottom": _of_box("bottom|bottomy|ybottom|y2|ymax|maxy|ybr|bry|ybottomright|bottomrighty"),
    "centre x": _of_box(f"x{_CENTRE}|{_CENTRE}x"),
    "centre y": _of_box(f"y{_CENTRE}|{_CENTRE}y"),
    "x": _of_box("x"),
    "y": _of_box("y"),
    "width": _of_box("width|w"),
    "height": _of_box("height|h"),
    "third corner": _of_box("x3"),
    "score": "(det|detection|detector)?(scores?|confs?|confidence|confidencescore|confscore|prob|probability)",
    "flag": "notignored|flag|consider|considered",
    "class name": "(class|cls|category|label)name|classlabel",
    "label": "labels?",
    "class": "class|classes|cls|category|(object|obj)(class|type|category)",
    "class number": "(class|cls|category|cat|label)(id|idx|index|no|num|number)",
    "name": "name",
}
_PIXELS = re.compile(r"(?<![a-z])(in )?(px|pixels?)\W*$")


def plain(caption: str) -> str:
    """Without letter case, punctuation and the unit: `BB_Left (px)` is `bbleft`."""
    return re.sub(r"[^\w%]|_", "", _PIXELS.sub("", caption.lower()))


def meanings_of(captions: Sequence[str]) -> list[str | None]:
    """A key of `_SPELLINGS` for each caption, or None for one that says nothing about a box."""
    words = [plain(caption) for caption in captions]
    meanings = [_meaning(word) for word in words]
    counts_corners_from_0 = any(re.fullmatch(_of_box("x0"), word) for word in words)
    has_class_number = "class" in meanings or "class number" in meanings
    for column, word in enumerate(words):
        if counts_corners_from_0 and re.fullmatch(_of_box("x1|y1"), word):
            meanings[column] = "right" if word.endswith("x1") else "bottom"
        elif word == "name" and not has_class_number:
            # Ultralytics writes `name` beside `class`. Alone, it may as well be a file's name.
            meanings[column] = None
        elif words[column : column + 3] == ["x", "y", "z"] and {"left", "x"} & set(meanings[:column]):
            # MOT15's header ends with a position in the world.
            meanings[column : column + 2] = None, None
    return meanings


def _meaning(word: str) -> str | None:
    return next((meaning for meaning, spellings in _SPELLINGS.items() if re.fullmatch(spellings, word)), None)
