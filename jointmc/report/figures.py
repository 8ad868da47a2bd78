"""How figures are named, grouped and rounded for people."""

from collections.abc import Iterable

_VI = {
    "VI": "Variation of information, in nats",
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
        "HOTA": "Higher order tracking accuracy",
        "MOTA": "Multi-object tracking accuracy",
        "IDF1": "F-measure of the identities",
        "DetA": "Detection part of HOTA",
        "AssA": "Association part of HOTA",
        "MOTP": "Mean IoU of the matched boxes",
        "MOTAL": "MOTA with the logarithm of the switches",
        "Rcll": "Recall of the boxes",
        "Prcsn": "Precision of the boxes",
        "FAR": "False positives per frame",
        "GT": "Labelled tracks",
        "MT": "Mostly tracked",
        "PT": "Partly tracked",
        "ML": "Mostly lost",
        "FP": "False positives",
        "FN": "Missed boxes",
        "IDs": "Identity switches",
        "FM": "Fragmentations",
    },
    "Trajectories": _REGIONS | {"O_total": "Labelled objects", "D": "Share of the pixels with a point"} | _VI,
    "Dense masks": {
        "dense_IoU": "DAVIS's J: the mean IoU of all that moves",
        "dense_boundary_F": "DAVIS's F: how well the outlines of all that moves match",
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
    *("energy", "energy_low", "energy_high", "energy_cross", "lower_bound"),
    *(f"seconds_{stage}" for stage in STAGES),
)
"""What a run reports without labels."""
_ERRORS = frozenset({"FAR", "ML", "FP", "FN", "IDs", "FM", *_VI, *(f"dense_{key}" for key in _VI)})
UNRANKED = frozenset({"GT", "PT", "O_total", "D"})
"""Neither end of these is the better one."""
SHORT_NAMES = {"dense_IoU": "J", "dense_boundary_F": "bF", "dense_pixel_F": "pF"}
"""For the terminal's table, which must stay narrow."""

_HEADLINE = ("HOTA", "MOTA", "IDF1", "dense_IoU", "dense_boundary_F", "dense_pixel_F", "F", "VI", "BPR_F", "VPR_F")
_DECIMALS = (
    dict.fromkeys(["GT", "MT", "PT", "ML", "FP", "FN", "IDs", "FM", "O", "O_total", "dense_O"], 0)
    | {"D": 2, "FAR": 2}
    | {f"{prefix}{key}": 3 for prefix in ("", "dense_") for key in _VI}
)


def lower_is_better(key: str) -> bool:
    return key in _ERRORS or (key in MEASURES and key != "lower_bound")


def format_figure(key: str, value: float) -> str:
    return f"{value:.{_DECIMALS.get(key, 1)}f}"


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
