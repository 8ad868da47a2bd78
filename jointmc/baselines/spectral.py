"""SC: spectral clustering of the motion affinities, after Ochs, Malik and Brox 2014."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import eigsh

from jointmc.core.arrays import Array
from jointmc.core.logits import probability
from jointmc.core.trajectories import Trajectories
from jointmc.graph.clustering import Solver
from jointmc.graph.edges import JointGraph

LONERS = 0.02
"""Added to every degree, as a share of the mean, so that no eigenvector is spent on a few stray trajectories."""


@dataclass(frozen=True)
class Spectral:
    max_eigenvalue: Annotated[float, Meta(gt=0, le=1)]
    max_vectors: Annotated[int, Meta(ge=2, le=100)]
    regularity: Annotated[float, Meta(gt=0)]

    def cluster(self, graph: JointGraph, trajectories: Trajectories, solve: Solver) -> Array:
        if graph.node_count <= 2 * self.max_vectors or not len(graph.costs):
            return np.zeros(graph.node_count, np.int32)
        affinities = probability(graph.costs.astype(float)) ** 4
        places = self._embedding(graph, affinities)
        return self._merged(_k_means(places, 2 * places.shape[1]), graph.edges, affinities)

    def _embedding(self, graph: JointGraph, affinities: Array) -> Array:
        """The smoothest eigenvectors of the normalised Laplacian."""
        matrix = csr_array((affinities, tuple(graph.edges.T)), (graph.node_count,) * 2)
        matrix = matrix + matrix.T
        degrees = matrix.sum(axis=1)
        scale = diags_array(1 / np.sqrt(degrees + LONERS * degrees.mean()))
        start = np.random.default_rng(0).random(graph.node_count)
        values, vectors = eigsh(scale @ matrix @ scale, self.max_vectors, which="LA", v0=start, tol=1e-3)
        places = vectors[:, 1 - values <= max(self.max_eigenvalue, 1 - values[-1])]
        return (places / (np.linalg.norm(places, axis=1, keepdims=True) + 1e-12)).astype(np.float32)

    def _merged(self, labels: Array, edges: Array, affinities: Array) -> Array:
        """Chooses the number of clusters: a border must lie where the motion changes, not in a smooth ramp."""
        count = labels.max() + 1
        cells = labels[edges] @ (count, 1)
        sums, contacts = (np.bincount(cells, w, count**2).reshape(count, count) for w in (affinities, None))
        sums, contacts, least = sums + sums.T, contacts + contacts.T, np.median(affinities) / self.regularity
        while True:
            across = sums / (contacts + 1) * (1 - np.eye(count))
            kept, gone = np.unravel_index(across.argmax(), across.shape)
            if across[kept, gone] <= least:
                return labels
            labels[labels == gone] = kept
            for table in (sums, contacts, sums.T, contacts.T):
                table[kept] += table[gone]
                table[gone] = 0


def _k_means(places: Array, count: int) -> Array:
    cv2.setRNGSeed(1)
    criteria = (cv2.TERM_CRITERIA_MAX_ITER, 30, 0)
    return cv2.kmeans(places, count, None, criteria, 2, cv2.KMEANS_PP_CENTERS)[1].ravel()
