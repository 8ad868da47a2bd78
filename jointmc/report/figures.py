"""How figures are named, grouped and rounded for people."""

from collections.abc import Iterable, Mapping

_VI = {
    "VI": "Variation of information: 0 when the clusters are the labels",
    "VI_precision": "H(clusters | labels): high when objects are split",
    "VI_recall": "H(labels | clusters): high when objects are merged",
}
_REGIONS = {
    "F": "F-measure of the regions",
    "P": "Precision of the regions",
    "R": "Recall of the regions",
    "O": "Objects extracted with F above 75",
}
GROUPS: dict[str, dict[str, str]] = {
    "Tracking": {
        "HOTA": "How well objects are both found and kept apart",
        "MOTA": "100 minus the misses, false boxes and switches, per 100 labelled boxes",
        "IDF1": "How much of each object's life has one and the same track",
        "DetA": "The part of HOTA that asks whether objects are found",
        "AssA": "The part of HOTA that asks whether they keep their tracks",
        "MOTP": "Mean overlap (IoU) of the matched boxes",
        "MOTAL": "MOTA with the logarithm of the switches",
        "Rcll": "Labelled boxes that were found",
        "Prcsn": "Boxes that lie on a labelled object",
        "FAR": "False boxes",
        "GT": "Labelled tracks",
        "MT": "Objects tracked in over 80% of their frames",
        "PT": "Objects tracked in 20% to 80%",
        "ML": "Objects tracked in under 20%",
        "FP": "False boxes",
        "FN": "Missed boxes",
        "IDs": "Identity switches",
        "FM": "Times that an object was lost and found again",
    },
    "Trajectories": _REGIONS | {"O_total": "Labelled objects", "D": "Share of the pixels with a point"} | _VI,
    "Dense masks": {
        "dense_IoU": "DAVIS's J: the mean IoU of all that moves",
        "dense_boundary_F": "DAVIS's F: how well the outlines of all that moves match",
        "dense_object_J": "DAVIS 2017's J: the mean IoU of each object with its own track",
        "dense_object_F": "DAVIS 2017's F: how well each object's outline matches its own track's",
        "dense_pixel_F": "F-measure of foreground against background, over a clip's pixels",
    }
    | {f"dense_{key}": f"{meaning}, all pixels" for key, meaning in (_REGIONS | _VI).items()},
    "Boundaries and volumes": {
        f"{family}_{key}": f"{name} {meaning}"
        for family, name in [("BPR", "Boundary"), ("VPR", "Volume")]
        for key, meaning in [("F", "F-measure"), ("P", "precision"), ("R", "recall")]
    },
}
MEANINGS = {key: meaning for group in GROUPS.values() for key, meaning in group.items()}
STAGES = ("detect", "trajectories", "graph", "solve", "decode", "export")
MEASURES = (
    *("energy", "energy_low", "energy_high", "energy_cross", "lower_bound", "count"),
    *(f"seconds_{stage}" for stage in STAGES),
)
"""What a run reports without labels."""
_ERRORS = frozenset({"FAR", "ML", "FP", "FN", "IDs", "FM", *_VI, *(f"dense_{key}" for key in _VI)})
UNRANKED = frozenset({"GT", "PT", "O_total", "D"})
"""Neither end of these is the better one."""
SHORT_NAMES = {"dense_IoU": "J", "dense_boundary_F": "bF", "dense_pixel_F": "pF"}
"""For the terminal's table, which must stay narrow."""

_HEADLINE = ("HOTA", "MOTA", "IDF1", "dense_IoU", "dense_boundary_F", "dense_pixel_F", "F", "VI", "BPR_F", "VPR_F")
_COUNTS = ("GT", "MT", "PT", "ML", "FP", "FN", "IDs", "FM", "O", "O_total", "dense_O")
_DECIMALS = (
    dict.fromkeys(_COUNTS, 0) | {"D": 2, "FAR": 2} | {f"{prefix}{key}": 3 for prefix in ("", "dense_") for key in _VI}
)


def lower_is_better(key: str) -> bool:
    return key in _ERRORS or (key in MEASURES and key != "lower_bound")


def format_figure(key: str, value: float) -> str:
    return f"{value:.{_DECIMALS.get(key, 1)}f}"


def unit_of(key: str) -> str:
    if key in _COUNTS:
        return "a count"
    return "nats" if "VI" in key else "boxes a frame" if key == "FAR" else "%"


def format_counts(class_counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in class_counts.items())


def headline(keys: Iterable[str]) -> list[str]:
    """The few of these keys to show first."""
    present = set(keys)
    return [key for key in _HEADLINE if key in present]


def grouped(keys: Iterable[str]) -> dict[str, list[str]]:
    """The keys under their families' titles, in reading order."""
    present = list(dict.fromkeys(keys))
    groups = {title: [key for key in group if key in present] for title, group in GROUPS.items()}
    groups["Other"] = [key for key in present if key not in MEANINGS]
    return {title: members for title, members in groups.items() if members}
