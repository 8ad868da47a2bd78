"""Learned edges between detections and trajectories."""

from dataclasses import dataclass

import numpy as np

from jointmc.core.detections import Detections
from jointmc.core.logits import probability
from jointmc.features.contacts import ContactSampling, find_contacts
from jointmc.graph.builders import LowLevel
from jointmc.graph.edges import Edges
from jointmc.motion.points import CUES, Motion
from jointmc.potentials.paper import clip_costs
from jointmc.potentials.scorers import Scorers

REACH = 1.2
"""The ring of sampled points begins here, in the units of eq. 3."""


@dataclass(frozen=True)
class LearnedCrossEdges:
    sampling: ContactSampling
    role: str

    def build(self, motion: Motion, low: LowLevel, detections: Detections, scorers: Scorers) -> Edges:
        contacts = find_contacts(motion, detections, self.sampling, REACH)
        trajectory, box = contacts.pairs.T
        on_mask = contacts.weights * contacts.template**4
        mass = np.bincount(box, on_mask, len(detections)) + 1e-6

        def of_object(values: np.ndarray) -> np.ndarray:
            return (np.bincount(box, on_mask * values, len(detections)) / mass).astype(np.float32)[box]

        # A trajectory's last point has no step of its own.
        points = contacts.points - (contacts.points + 1 == motion.trajectories.offsets[1:][trajectory])
        steps = motion.trajectories.points.take(points + 1, axis=0) - motion.trajectories.points.take(points, axis=0)
        speed = of_object(motion.cues[:, CUES.index("residual")][points]) + 0.1
        unlike = np.hypot(steps[:, 0] - of_object(steps[:, 0]), steps[:, 1] - of_object(steps[:, 1]))
        known = low.foreground is not None
        own = np.zeros(len(box), np.float32) if low.foreground is None else low.foreground[trajectory]
        moving = of_object(probability(own))
        features = {
            "template": contacts.template,
            "log_distance": np.log(np.minimum(contacts.distance, 4) + 0.5),
            "log_unlike": np.log(unlike / speed + 0.1),
            "foreground_known": np.full(len(box), known),
            "foreground": own,
            "object_foreground": np.log((moving + 0.02) / (1.02 - moving)),
        }
        logits = scorers.ask(self.role, (motion, detections, contacts), features)
        return Edges(contacts.pairs, clip_costs(logits) * contacts.weights)
