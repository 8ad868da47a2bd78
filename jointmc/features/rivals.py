"""A link is only as good as its rivals allow: the other links at its ends, to pieces that exist at once or sooner."""

from collections import defaultdict

import numpy as np

from jointmc.core.arrays import Array, pairs_until
from jointmc.features.table import Table

ROUNDS = 4
LIMIT = 12.0
PASSED_ON = (
    *("gap", "seconds", "usual_miss", "middle_across", "middle_down", "hidden"),
    *(f"{end}_{trait}" for end in ("first", "second") for trait in ("boxes", "piece", "quality", "crowding", "border")),
)
"""The features of a link that are looked at once more beside its rivals."""


def rival_features(links: Array, logits: Array, spans: Array) -> Table:
    """`logits` say that a link's pieces are one object. `spans` is (2, pieces): their first and last times."""
    logits = np.clip(logits, -LIMIT, LIMIT)
    odds, count = np.exp(logits, dtype=np.float64), len(links)
    conflicts, sides = [], defaultdict[str, list[Array]](list)
    # Seen from a head, time runs backwards.
    for own, partners, (starts, stops) in ((*links.T, spans), (*links.T[::-1], -spans[::-1])):
        sooner, later = _sharing_an_end(own, starts[partners])
        at_once = starts[partners[later]] <= stops[partners[sooner]]
        clashes = np.array([sooner[at_once], later[at_once]])
        link, rival = np.hstack([clashes, clashes[::-1]])
        conflicts.append((link, rival))
        sides["rival"].append(np.bincount(link, odds[rival], count))
        sides["passed"].append(np.bincount(later[~at_once], odds[sooner[~at_once]], count))
        sides["support"].append(np.bincount(sooner[~at_once], odds[later[~at_once]], count))
    # Belief propagation for matchings: a rival that has a better partner elsewhere counts for less.
    pressure = sides["pressure"]
    pressure += [np.zeros(count), np.zeros(count)]
    for _ in range(ROUNDS):
        for side, (link, rival) in enumerate(conflicts):
            pressure[side] = np.bincount(link, (odds / (1 + pressure[1 - side]))[rival], count)
    features = {"logit": logits}
    for name, sums in sides.items():
        one, other = (np.log(values.astype(np.float32) + np.float32(0.01)) for values in sums)
        features |= {f"least_{name}": np.minimum(one, other), f"most_{name}": np.maximum(one, other)}
    return features


def _sharing_an_end(ends: Array, times: Array) -> Array:
    """(2, m): the pairs of links with the same end, of which the first has the sooner time."""
    order = np.argsort((ends.astype(np.int64) << 40) + times)
    return order[pairs_until(np.cumsum(np.bincount(ends))[ends[order]])].T
