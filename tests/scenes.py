"""Small videos whose true motion is known."""

from dataclasses import dataclass

import cv2
import numpy as np

SIZE = (36, 60)


@dataclass
class Scene:
    frames: np.ndarray
    masks: np.ndarray
    rows: np.ndarray
    """frame, left, top, width, height, score."""
    ids: np.ndarray


def texture(width, height, seed, tint=(0, 0, 0)):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(height, width, 3)), None, 1.5)
    return np.clip(128 + 220 * noise + tint, 0, 255).astype(np.uint8)


def moving_squares(length=16, speed=3.0, pan=1, seed=0, width=240, height=176):
    """Two textured boxes move against each other, one above the other, while the camera pans."""
    travels = [round(speed * frame) for frame in range(length)]
    corners = [[(25 + travel, 18), (width - 60 - travel, 98)] for travel in travels]
    return textured_movers(corners, pan, seed, width, height)


def textured_movers(corners, pan=0, seed=0, width=240, height=176):
    """One or two boxes with these (frames, boxes, 2) top left corners. The second hides the first."""
    ground = texture(width + pan * len(corners), height, seed)
    things = [texture(*SIZE, seed + 1, (70, -50, -50)), texture(*SIZE, seed + 2, (-50, -50, 70))]
    frames, masks, rows, ids = [], [], [], []
    for frame, places in enumerate(np.rint(corners).astype(int)):
        image, mask = ground[:, pan * frame :][:, :width].copy(), np.zeros((height, width), np.uint8)
        for number, (left, top) in enumerate(places):
            window = np.s_[top : top + SIZE[1], left : left + SIZE[0]]
            image[window], mask[window] = things[number], number + 1
            rows.append((frame, left, top, *SIZE, 1))
            ids.append(number + 1)
        frames.append(image)
        masks.append(mask)
    return Scene(np.array(frames), np.array(masks), np.array(rows, float), np.array(ids))


def walkers(length=60, count=4, missed=range(0), seed=0):
    """Rows of boxes of people who walk side by side, with a detector's jitter, and their true ids."""
    frames, ids = np.divmod(np.arange(length * count), count)
    rows = np.column_stack([frames, 100 + 120 * ids + 3 * frames, np.tile([200, 40, 100, 0.98], (len(ids), 1))])
    rows[:, 1:5] += np.random.default_rng(seed).normal(0, 1.5, (len(rows), 4))
    seen = ~(np.isin(frames, missed) & (ids == 1))
    return rows[seen], ids[seen]


def arena(paths, size=(240, 160), radii=(9, 6), noise=2.0, seed=0):
    """Plain dark animals on a plain floor, under a still camera. `paths` is (frames, animals, 2)."""
    random, (width, height) = np.random.default_rng(seed), size
    floor = np.linspace(150, 185, width)[None, :, None] + np.zeros((height, width, 3))
    cv2.rectangle(floor, (6, 6), (width - 7, height - 7), (90, 90, 90), 2)
    frames, masks = [], []
    for places in np.rint(paths).astype(int):
        mask = np.zeros((height, width), np.uint8)
        for number, place in enumerate(places):
            cv2.ellipse(mask, place.tolist(), radii, 0, 0, 360, number + 1, -1)
        image = cv2.GaussianBlur(np.where(mask[..., None], 35.0, floor), None, 0.7)
        frames.append(np.clip(image + random.normal(0, noise, (height, width, 1)), 0, 255).astype(np.uint8))
        masks.append(mask)
    return np.array(frames), np.array(masks)


def path(length, *waypoints):
    """(frames, 1, 2), through waypoints of (frame, x, y)."""
    frames, *axes = np.transpose(waypoints)
    return np.column_stack([np.interp(np.arange(length), frames, axis) for axis in axes])[:, None]
