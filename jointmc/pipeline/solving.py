"""The joint level: one multicut for each window over its trajectories and groups of boxes, and their stitching."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.detections import Proposals
from jointmc.core.parallel import ordered_map
from jointmc.core.progress import progress
from jointmc.core.video import Clip
from jointmc.decode.clusters import background_cluster, certain, substantial, with_background_first
from jointmc.decode.stitching import WindowClusters, one_cluster_each, stitch
from jointmc.graph.builders import Groups
from jointmc.graph.edges import Edges, JointGraph
from jointmc.graph.windows import rows_in
from jointmc.pipeline.limits import windows_at_once
from jointmc.pipeline.method import Method
from jointmc.pipeline.stored import WindowEdges


@dataclass(frozen=True)
class Clusters:
    """Of the whole video. 0 is the background, and -1 is dropped."""

    of_trajectories: list[Array]
    certain: list[Array]
    """Both have one array for each window."""
    of_nodes: Array
    energies: dict[str, float]
    graphs: Callable[[], Iterator[dict[str, Array]]]

    @property
    def count(self) -> int:
        return int(max(part.max(initial=0) for part in [self.of_nodes, *self.of_trajectories])) + 1


@dataclass(frozen=True)
class _SolvedWindow:
    clusters: WindowClusters
    certain: Array
    multicut: Array
    energies: dict[str, float]


@dataclass(frozen=True)
class JointLevel:
    clip: Clip
    method: Method
    proposals: Proposals
    groups: Groups
    edges: WindowEdges

    def solve(self) -> Clusters:
        if self.edges.entry is None and self.groups.first_level:
            return self._without_trajectories(*self.groups.first_level)
        count, at_once = len(self.edges.windows), windows_at_once(self.clip, self.method)
        windows = ordered_map(self._solve_window, range(count), at_once, ahead=0)
        solved = list(progress(windows, f"{self.clip.name}: multicut", count, "window"))
        of_trajectories, of_nodes = stitch([one.clusters for one in solved], self.groups, self.method.cutting)
        if self.groups.apart:
            of_nodes = one_cluster_each(self.groups.of_nodes, of_nodes, of_trajectories)
        energies = Counter[str]()
        for window in solved:
            energies.update(window.energies)

        def graphs() -> Iterator[dict[str, Array]]:
            return (self._arrays(index, one.multicut) for index, one in enumerate(solved))

        return Clusters(of_trajectories, [one.certain for one in solved], of_nodes, dict(energies), graphs)

    def _without_trajectories(self, edges: Edges, multicut: Array) -> Clusters:
        """The levels have decided everything. The first one's graph stands for them."""
        graph = JointGraph(0, len(multicut), edges.pairs, edges.costs, np.array([0, 0, *[len(edges.costs)] * 2]))
        frames, energies = self.clip.video.to_whole(self.proposals.node_frames), graph.energies(multicut)
        if self.method.cutting.reports_bound:
            energies["lower_bound"] = self.method.cutting.solve(edges, len(multicut)).lower_bound or 0.0
        of_nodes = np.where(self.groups.of_nodes < 0, -1, self.groups.of_nodes + 1)
        return Clusters([], [], of_nodes, energies, lambda: iter([graph.arrays(frames, multicut)]))

    def _graph(self, index: int, trajectory_count: int) -> tuple[JointGraph, range, Array]:
        """Also the source's nodes that the window holds, and which of the graph's detection nodes each is in."""
        groups, window = self.groups, self.edges.windows[index]
        nodes = rows_in(self.proposals.node_frames, window.frames if groups.apart else window.context)
        present = np.unique(groups.of_nodes[nodes.start : nodes.stop])
        present = present[present >= 0]
        # The extra last entry is for the dropped nodes' -1.
        local = np.full(len(groups.of_nodes) + 1, -1, np.int32)
        local[present] = np.arange(len(present))
        high, cross = Edges(local[groups.edges.pairs], groups.edges.costs), self.edges.edges(index, "cross")
        cross.pairs[:, 1] = local[groups.of_nodes[cross.pairs[:, 1]]]
        high, cross = (edges.select(np.minimum(*edges.pairs.T) >= 0) for edges in (high, cross))
        apart = np.column_stack(np.triu_indices(len(present) * groups.apart, 1))
        counts, low = (trajectory_count, len(present)), self.edges.edges(index, "low")
        graph = self.method.cutting.joint_graph(counts, low, high, cross, apart)
        return graph, nodes, local[groups.of_nodes[nodes.start : nodes.stop]]

    def _solve_window(self, index: int) -> _SolvedWindow:
        method, video, points, bounds = self.method, self.clip.video, self.edges.points(index), {}
        graph, nodes, local = self._graph(index, len(points.trajectories))

        def solve(graph: JointGraph) -> Array:
            solution = method.cutting.solve(Edges(graph.edges, graph.costs), graph.node_count)
            if solution.lower_bound is not None:
                bounds["lower_bound"] = solution.lower_bound
            return solution.labels

        multicut = method.clustering.cluster(graph, points.trajectories, solve)
        of_trajectories, of_groups = np.split(multicut, [graph.trajectory_count])
        if method.low:
            background = background_cluster(points.trajectories, of_trajectories, video.width, video.height)
        else:
            background = np.setdiff1d(of_trajectories, of_groups)
        high = graph.high_edges()
        of_trajectories, of_groups = with_background_first(of_trajectories, of_groups, background, high, method.cutting)
        kept = substantial(points.trajectories, of_trajectories, method.clusters) | np.isin(of_trajectories, of_groups)
        window, node_frames = self.edges.windows[index], self.proposals.node_frames
        clusters = WindowClusters(
            trajectories=np.where(kept, of_trajectories, -1),
            trajectory_ids=points.ids,
            nodes=np.append(of_groups, -1)[local],
            node_rows=nodes,
            seen_rows=rows_in(node_frames, window.frames),
            owned_rows=rows_in(node_frames, window.owned),
        )
        sure = certain(points.trajectories.lengths, of_trajectories, points.foreground, method.clusters)
        return _SolvedWindow(clusters, sure, multicut, graph.energies(multicut) | bounds)

    def _arrays(self, index: int, multicut: Array) -> dict[str, Array]:
        trajectories = self.edges.points(index).trajectories
        graph, nodes, local = self._graph(index, len(trajectories))
        present, firsts = np.unique(local, return_index=True)
        starts = trajectories.starts + self.edges.windows[index].frames.start
        frames = np.concatenate([starts, self.proposals.node_frames[nodes.start + firsts[present >= 0]]])
        return graph.arrays(self.clip.video.to_whole(frames), multicut)
