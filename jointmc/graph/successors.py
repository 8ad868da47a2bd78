"""Which pieces of chains get an edge: for each end, the few that fit it best."""

from dataclasses import replace

import numba
import numpy as np

from jointmc.core.arrays import Array
from jointmc.features.boxes import Boxes
from jointmc.features.calibration import Calibration
from jointmc.features.chains import Chains
from jointmc.features.links import SIZE, STEADY, Ends

SLACK = 1.0
"""In box sizes: a partner may fit this much worse than twice as badly as the best, plus a few usual errors."""
USUAL_ERRORS = 3.0
GROWTH_WEIGHT = 2.0
NEAR, FAR = 0.1, 3.0
CLEARLY_STEADIER = 0.1


def candidate_links(boxes: Boxes, ends: Ends, calibration: Calibration, horizon: int, partners: int) -> Array:
    """(m, 2): a piece that ends, and one that starts at most `horizon` steps later."""
    count = len(ends.rows) // 2
    paths = np.concatenate([ends.states[STEADY], ends.states[SIZE], ends.lines[1, 1, STEADY]]).T
    usual = np.exp(calibration.errors_at(np.arange(1, horizon + 1))[1])
    times = boxes.times[ends.rows]
    return _best_fitting(times[:count], paths[:count], times[count:], paths[count:], usual, partners)


def seed_chains(boxes: Boxes, rows: Array, kinds: Array) -> Chains:
    """Joins the boxes that are each other's nearest, one step apart. The first level calibrates itself on these."""
    times, paths = boxes.times[rows], _steady_states(boxes, rows)
    # A box prefers its own class, and a strong box a strong one.
    paths[:, 2] += np.float32(0.1) * kinds[rows] + np.float32(0.2) * boxes.strengths[rows]
    ahead, behind = _nearest(times, paths, times, paths, np.zeros(1, np.float32), 1)[0][..., 0]
    mutual = np.flatnonzero((behind >= 0) & (ahead[behind] == np.arange(len(rows))))
    singles, links = Chains(rows, np.arange(len(rows) + 1)), np.column_stack([behind[mutual], mutual])
    return singles.joined(roots_of(links, len(rows)))


def with_useful_camera(boxes: Boxes) -> Boxes:
    """Leaves out the camera's motion where it follows the objects, which are then steadier in the picture."""
    if not (boxes.camera and len(boxes)):
        return boxes
    following = replace(boxes, camera=replace(boxes.camera, path=np.zeros_like(boxes.camera.path)))
    return following if _unsteadiness(following) < _unsteadiness(boxes) - CLEARLY_STEADIER else boxes


def _unsteadiness(boxes: Boxes) -> float:
    """The mean logarithm of the distance to the nearest box one step later."""
    paths = _steady_states(boxes, np.arange(len(boxes)))
    nearest = _nearest(boxes.times, paths, boxes.times, paths, np.zeros(1, np.float32), 1)
    partners, misfits = (part[0, :, 0] for part in nearest)
    weights = boxes.strengths * np.exp(boxes.states[2:].mean(axis=0)) * (partners >= 0)
    return float(weights @ np.log(np.minimum(misfits, FAR) + NEAR) / (weights.sum() + 1e-9))


def _steady_states(boxes: Boxes, rows: Array) -> Array:
    """(rows, 6): the states without the camera's motion, and no velocity."""
    paths = np.zeros((len(rows), 6), np.float32)
    paths[:, :4] = boxes.states.T[rows]
    if boxes.camera:
        paths[:, :2] -= boxes.camera.path[boxes.detections.frames[rows]]
    return paths


def roots_of(links: Array, count: int) -> Array:
    """The first piece of each piece's chain, where no two links share a tail or a head."""
    roots = np.arange(count)
    roots[links[:, 1]] = links[:, 0]
    while not np.array_equal(roots, further := roots[roots]):
        roots = further
    return roots


def _best_fitting(tail_times: Array, tails: Array, head_times: Array, heads: Array, usual: Array, count: int) -> Array:
    (ahead, behind), misfits = _nearest(tail_times, tails, head_times, heads, usual, count)
    own = np.broadcast_to(np.arange(len(ahead))[:, None], ahead.shape)
    forward, backward = misfits < 2 * misfits[..., :1] + SLACK
    listed = np.where(forward, ahead, -1)[behind[backward]] == own[backward][:, None]
    new = ~listed.any(axis=1)
    ending = np.concatenate([own[forward], behind[backward][new]])
    return np.column_stack([ending, np.concatenate([ahead[forward], own[backward][new]])])


def _nearest(
    tail_times: Array, tails: Array, head_times: Array, heads: Array, usual: Array, count: int
) -> tuple[Array, Array]:
    """(2, pieces, count) partners and misfits, the best first: of each tail, and of each head."""
    order = np.argsort(head_times, kind="stable")
    spans = np.searchsorted(head_times[order], [tail_times + 1, tail_times + len(usual) + 1])
    partners = np.full((2, len(tails), count), -1, np.int32)
    misfits = np.full(partners.shape, np.inf, np.float32)
    tails, heads = (np.vstack([side.T, np.exp(-side.T[2:4] / 2)], dtype=np.float32) for side in (tails, heads[order]))
    tolerance = (1 / (1 + USUAL_ERRORS * usual)).astype(np.float32)
    tails, heads = np.ascontiguousarray(tails), np.ascontiguousarray(heads)
    _fill_nearest(tail_times, tails, head_times[order], heads, spans, tolerance, partners, misfits)
    partners[0] = np.append(order, -1)[partners[0]]
    partners[1, order], misfits[1, order] = partners[1].copy(), misfits[1].copy()
    return partners, misfits


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _fill_nearest(
    tail_times: Array,
    tails: Array,
    head_times: Array,
    heads: Array,
    spans: Array,
    tolerance: Array,
    partners: Array,
    misfits: Array,
) -> None:
    """Rows of an end: x, y, log width, log height, velocity in x and y, and the inverse roots of its sides."""
    last, half = partners.shape[2] - 1, np.float32(0.5)
    for tail in range(tails.shape[1]):
        x, y, width, height = tails[0, tail], tails[1, tail], tails[2, tail], tails[3, tail]
        u, v, per_width, per_height = tails[4, tail], tails[5, tail], tails[6, tail], tails[7, tail]
        for head in range(np.uint64(spans[0, tail]), np.uint64(spans[1, tail])):
            steps = head_times[head] - tail_times[tail]
            gap, per_x, per_y = np.float32(steps), per_width * heads[6, head], per_height * heads[7, head]
            dx, dy = heads[0, head] - x, heads[1, head] - y
            still = abs(dx) * per_x + abs(dy) * per_y
            ahead = abs(dx - gap * u) * per_x + abs(dy - gap * v) * per_y
            back = abs(dx + gap * heads[4, head]) * per_x + abs(dy + gap * heads[5, head]) * per_y
            growth = half * abs(heads[2, head] - width) + abs(heads[3, head] - height)
            # A longer gap forgives more, but loses to a shorter one that fits as well.
            forgiven = tolerance[steps - 1]
            misfit = (min(still, ahead, back) + np.float32(GROWTH_WEIGHT) * growth) * forgiven + tolerance[0] - forgiven
            if misfit < misfits[0, tail, last] or misfit < misfits[1, head, last]:
                for side in range(2):
                    own, slot = (np.int64(head) if side else tail), last
                    if misfit < misfits[side, own, last]:
                        while slot and misfits[side, own, slot - 1] > misfit:
                            misfits[side, own, slot] = misfits[side, own, slot - 1]
                            partners[side, own, slot] = partners[side, own, slot - 1]
                            slot -= 1
                        misfits[side, own, slot], partners[side, own, slot] = misfit, tail if side else np.int64(head)
