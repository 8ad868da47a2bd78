"""Times `solve` at its defaults beside bioimage-cpp's GAEC+KL and igraph's Leiden.

    python3.14 -m venv outputs/solvers
    outputs/solvers/bin/pip install bioimage-cpp igraph numba highspy scipy
    PYTHONPATH=. outputs/solvers/bin/python scripts/benchmark_solver.py [--graphs FOLDER] [--only PART ...]

bioimage-cpp has no wheel for Python 3.15. The real graphs are exported from runs on $JOINTMC_DATA into FOLDER, once,
by the jointmc in .venv.
"""

import argparse
import os
import subprocess
import time
import tracemalloc
from pathlib import Path

import igraph
import numpy as np
from bioimage_cpp import graph as bioimage

from jointmc.multicut import solve

RUNS = {
    "fbms paper": "dataset=fbms59 dataset.split=test potentials=paper",
    "fbms paper 0.8": "dataset=fbms59 dataset.sequences=people2 potentials=paper prior=0.8",
    "davis paper": "dataset=davis dataset.sequences=[dog,libby,parkour] potentials=paper",
    "davis": "dataset=davis dataset.sequences=[dog,libby,parkour,kite-surf]",
    "davis 0.3": "dataset=davis dataset.sequences=bmx-trees prior=0.3",
    "davis 0.7": "dataset=davis dataset.sequences=bmx-trees prior=0.7",
    "tud": "dataset=tud dataset.split=train detector=frcnn",
    "tud paper 0.6": "dataset=tud dataset.sequences=TUD-Campus potentials=paper prior=0.6",
}


def fastest(function, repeats):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - started)
    return result, min(times)


def merged(edges, costs):
    """The peers take no parallel edges, so all three get the graph without them."""
    span = int(edges.max()) + 1
    keys, inverse = np.unique(np.sort(edges, axis=1).astype(np.int64) @ (span, 1), return_inverse=True)
    return np.column_stack(np.divmod(keys, span)), np.bincount(inverse, costs)


def gaec_kl(edges, costs):
    graph = bioimage.UndirectedGraph.from_edges(int(edges.max()) + 1, edges.astype(np.uint64))
    multicut = bioimage.multicut
    chain = multicut.ChainedMulticutSolvers([multicut.GreedyAdditiveMulticut(), multicut.KernighanLinMulticut()])
    return chain.optimize(multicut.MulticutObjective(graph, costs))


def compare(name, edges, costs):
    edges, costs = merged(edges, costs)
    ours, our_time = fastest(lambda: solve(edges, costs).labels, 3)
    graph, weights = igraph.Graph(edges=edges), costs.tolist()
    leiden, leiden_time = fastest(lambda: graph.community_leiden("CPM", weights, 0, n_iterations=2).membership, 2)
    kl, kl_time = fastest(lambda: gaec_kl(edges, costs), 1)
    energy, *peers = (costs @ np.not_equal(*np.asarray(labels)[edges.T]) for labels in (ours, leiden, kl))
    excess = 100 * (energy - min(peers)) / abs(min(peers))
    print(
        f"| {name} | {len(ours):,} | {len(costs):,} | {1000 * our_time:.0f} | {leiden_time / our_time:.1f} "
        f"| {kl_time / our_time:.1f} | {excess:+.3f}% |",
        flush=True,
    )


def grid(side):
    random, ids = np.random.default_rng(0), np.arange(side * side).reshape(side, side)
    edges = np.vstack([np.c_[ids[:, :-1].ravel(), ids[:, 1:].ravel()], np.c_[ids[:-1].ravel(), ids[1:].ravel()]])
    tiles = edges // side // 16 * side + edges % side // 16
    return edges, np.where(tiles[:, 0] == tiles[:, 1], 1.0, -1.0) + random.normal(0, 1, len(edges))


def exported(folder):
    for name, overrides in RUNS.items():
        run = folder / name.replace(" ", "-")
        if not (run / "metrics.json").exists():
            options = [*overrides.split(), "export=minimal", "export.graph=true", f"hydra.run.dir={run}"]
            subprocess.run([".venv/bin/jointmc", *options], check=True, capture_output=True)
        for path in sorted((run / "graphs").glob("*.npz")):
            yield f"{path.stem} ({name})", np.load(path)


def real(folder):
    print("| graph | nodes | edges | ms | x Leiden | x GAEC+KL | energy against the better |\n" + "|---" * 7 + "|")
    for name, graph in list(exported(folder)):
        compare(name, graph["edges"], graph["costs"])
    compare("noisy grid", *grid(400))


def cplib(_):
    paths = sorted((Path(os.environ.get("JOINTMC_DATA", "data")) / "reference/multicut").glob("*.npz"))
    found, peer_found, times = 0, 0, []
    for path in paths:
        edges, costs, optimum = (np.load(path)[key] for key in ("edges", "costs", "optimum"))
        result, seconds = fastest(lambda edges=edges, costs=costs: solve(edges, costs), 1)
        found += result.energy == optimum
        peer_found += costs @ np.not_equal(*gaec_kl(edges, costs.astype(float))[edges.T]) == optimum
        times.append(seconds)
    print(f"CP-Lib: {found} of {len(paths)} optima (GAEC+KL: {peer_found}), the slowest in {max(times):.2f} s")


def bytes_per_edge(edges, costs):
    """The peak of what `solve` allocates, touched or not."""
    tracemalloc.start()
    solve(edges, costs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / len(costs)


def scaling(folder):
    small, large = grid(500), grid(1581)
    (_, small_time), (_, large_time) = (fastest(lambda graph=graph: solve(*graph), 3) for graph in (small, large))
    print(f"Grid, 0.5 to 5 million edges: {large_time / small_time:.1f} times the time")
    on_real = max(bytes_per_edge(graph["edges"], graph["costs"]) for _, graph in exported(folder))
    print(f"Bytes an edge: {bytes_per_edge(*large):.0f} on that grid, at most {on_real:.0f} on the real graphs")


def bounds(folder):
    for name, graph in exported(folder):
        if name.endswith("(fbms paper)"):
            for options in ({"lower_bound": True}, {"method": "ilp", "time_limit": 60}):
                result, seconds = fastest(lambda g=graph, o=options: solve(g["edges"], g["costs"], **o), 1)
                share = 100 * result.gap / abs(result.energy)
                print(f"{name} {options}: energy {result.energy:.1f}, gap {share:.4f}%, {seconds:.1f} s", flush=True)


def main():
    parts = {part.__name__: part for part in (real, cplib, scaling, bounds)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--graphs", type=Path, default=Path("outputs/benchmark-graphs"))
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    solve(*grid(40), lower_bound=True)
    for name in args.only:
        parts[name](args.graphs)


if __name__ == "__main__":
    main()
