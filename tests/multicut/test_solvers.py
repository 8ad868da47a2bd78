"""One suite of behaviours, run over every solver."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from jointmc.multicut import SOLVERS, solve
from jointmc.multicut.problem import Outcome

every_solver = pytest.mark.parametrize("method", SOLVERS)


def energy_of(labels, edges, costs):
    return (labels[..., edges[:, 0]] != labels[..., edges[:, 1]]) @ costs


@cache
def all_partitions(count):
    partitions = [[0]]
    for _ in range(count - 1):
        partitions = [[*labels, label] for labels in partitions for label in range(max(labels) + 2)]
    return np.array(partitions)


def optimum(edges, costs):
    return energy_of(all_partitions(edges.max() + 1), edges, costs).min()


def complete_graph(count, seed):
    edges = np.array(list(itertools.combinations(range(count), 2)))
    return edges, np.random.default_rng(seed).normal(0.1, 1, len(edges))


@st.composite
def small_graphs(draw):
    """With ties, zero costs, isolated nodes, and repeated and reversed edges."""
    pairs = st.sampled_from(list(itertools.permutations(range(draw(st.integers(2, 8))), 2)))
    rows = draw(st.lists(st.tuples(pairs, st.integers(-9, 9)), min_size=1, max_size=40))
    return np.array([pair for pair, _ in rows]), np.array([cost for _, cost in rows], float)


@every_solver
@settings(max_examples=150)
@given(graph=small_graphs())
def test_energy_and_bound_enclose_the_brute_force_optimum(method, graph):
    result = solve(*graph, method=method, lower_bound=True)
    assert result.energy == energy_of(result.labels, *graph)
    assert result.lower_bound <= optimum(*graph) <= result.energy


@pytest.mark.parametrize("method", ["multilevel", "ilp"])
@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_small_complete_graphs_are_solved_to_optimality_at_any_scale(method, scale):
    for seed in range(25):
        edges, costs = complete_graph(8, seed)
        assert solve(edges, costs * scale, method=method).energy / scale == pytest.approx(optimum(edges, costs))


@every_solver
def test_a_positive_cost_attracts(method):
    result = solve([[0, 1], [1, 2], [0, 2]], [2, 1, -3], method=method)
    assert (result.labels.tolist(), result.energy) == ([0, 0, 1], -2)


@every_solver
def test_repeated_and_reversed_edges_add(method):
    assert solve([[0, 1], [1, 0], [0, 1]], [5, -3, -3], method=method).labels.tolist() == [0, 1]
    assert solve([[0, 1], [1, 0], [0, 1]], [-5, 3, 3], method=method).labels.tolist() == [0, 0]


@every_solver
def test_nodes_without_edges_stay_alone(method):
    assert solve([], [], method=method).labels.tolist() == []
    assert solve([], [], method=method, node_count=2, initial=[7, 7]).labels.tolist() == [0, 1]
    assert solve([[1, 3]], [1], method=method, node_count=5).labels.tolist() == [0, 1, 2, 1, 3]


@every_solver
def test_a_huge_repulsion_does_not_drown_small_costs(method):
    result = solve([[0, 1], [1, 2], [0, 2], [2, 3]], [2, 1, -1e15, 1], method=method)
    assert result.labels.tolist() == [0, 0, 1, 1]


@every_solver
def test_clusters_are_connected_and_numbered_in_order(method, noisy_regions):
    edges, costs = noisy_regions(20)
    labels = solve(edges, costs, method=method, initial=np.arange(400) % 20 // 4 % 2).labels
    uncut = edges[labels[edges[:, 0]] == labels[edges[:, 1]]]
    _, components = connected_components(coo_array((np.ones(len(uncut)), uncut.T), (400, 400)), directed=False)
    assert labels.tolist() == components.tolist()


@every_solver
def test_the_result_is_no_worse_than_the_start(method):
    edges, costs = complete_graph(14, 1)
    best = solve(edges, costs, method="ilp")
    for time_limit in (None, 0):
        result = solve(edges, costs, method=method, initial=best.labels * -5, time_limit=time_limit)
        assert result.energy == pytest.approx(best.energy)


@every_solver
def test_calls_repeat_exactly_from_any_thread_and_leave_their_input_alone(method, noisy_regions):
    edges, costs = noisy_regions(24)
    edges = edges.astype(np.uint32)
    before = edges.tobytes(), costs.tobytes()
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: solve(edges, costs, method=method, seed=3), range(3)))
    assert len({(result.labels.tobytes(), result.energy) for result in results}) == 1
    assert (edges.tobytes(), costs.tobytes()) == before


@every_solver
def test_a_time_limit_stops_the_search_with_a_valid_labelling(method, noisy_regions):
    edges, costs = noisy_regions(60, noise=3)
    result = solve(edges, costs, method=method, time_limit=0, lower_bound=True)
    assert result.energy == pytest.approx(energy_of(result.labels, edges, costs))
    assert result.lower_bound < solve(edges, costs).energy < result.energy


@every_solver
def test_each_solver_has_a_config_that_solve_accepts(method):
    options = yaml.safe_load((Path(__file__).parents[2] / "conf/solver" / f"{method}.yaml").read_text())
    assert options.pop("name") == method
    assert solve([[0, 1]], [-1], method=method, **options).energy == -1


def test_gaec_joins_the_most_attracted_pair_at_every_step():
    for seed in range(10):
        edges, costs = complete_graph(30, seed)
        edges, costs = edges[seed % 3 :: 3], costs[seed % 3 :: 3]
        labels = np.arange(30)
        while True:
            sums = np.zeros((30, 30))
            np.add.at(sums, tuple(np.sort(labels[edges]).T), costs)
            np.fill_diagonal(sums, 0)
            if sums.max() <= 0:
                break
            kept, gone = np.unravel_index(sums.argmax(), sums.shape)
            labels[labels == gone] = kept
        assert solve(edges, costs, method="gaec").energy == pytest.approx(energy_of(labels, edges, costs))


@pytest.mark.parametrize("method", ["kl", "multilevel"])
def test_no_single_node_move_and_no_join_gains(method):
    edges, costs = complete_graph(60, 0)
    result = solve(edges, costs, method=method)
    labels = result.labels
    moves = itertools.product(range(60), range(labels.max() + 2))
    joins = itertools.combinations(range(labels.max() + 1), 2)
    changed = [np.where(np.arange(60) == node, label, labels) for node, label in moves]
    changed += [np.where(labels == one, other, labels) for one, other in joins]
    assert energy_of(np.array(changed), edges, costs).min() >= result.energy - 1e-9


def test_on_a_noisy_graph_multilevel_is_near_kl_and_both_beat_gaec(noisy_regions):
    graph = noisy_regions(64, noise=2.5)
    multilevel, kl, gaec = (solve(*graph, method=method).energy for method in ("multilevel", "kl", "gaec"))
    assert max(multilevel, kl) < gaec
    assert multilevel < 0.99 * kl


def test_the_bound_is_valid_however_poor_the_labelling():
    for seed in range(60):
        edges, costs = complete_graph(8, seed)
        result = solve(edges, costs, method="gaec", initial=np.arange(8) % 2, lower_bound=True)
        assert costs[costs < 0].sum() < result.lower_bound <= optimum(edges, costs) + 1e-9


def test_the_bound_proves_an_easy_graph_optimal(noisy_regions):
    edges, costs = noisy_regions(32, noise=0.7)
    result = solve(edges, costs, lower_bound=True)
    assert result.gap == 0
    assert result.energy > costs[costs < 0].sum() + 10
    assert solve(edges, costs).gap is None


def test_ilp_branches_where_cycles_alone_prove_too_little():
    """The wheel with five spokes: the relaxation reaches -2.5 by cutting every spoke by half."""
    edges = [[0, rim] for rim in range(1, 6)] + [[rim, rim % 5 + 1] for rim in range(1, 6)]
    result = solve(edges, [1] * 5 + [-1] * 5, method="ilp")
    assert (result.energy, result.gap) == (-2, 0)


def test_ilp_mends_a_poor_start_in_every_part(monkeypatch):
    monkeypatch.setattr("jointmc.multicut.multilevel.minimise", lambda graph, labels, search: Outcome(labels))
    parts = [complete_graph(8, seed) for seed in range(6)]
    edges = np.concatenate([edges + 8 * index for index, (edges, _) in enumerate(parts)])
    result = solve(edges, np.concatenate([costs for _, costs in parts]), method="ilp")
    assert result.energy == pytest.approx(sum(optimum(*part) for part in parts))
    assert result.gap == 0


def test_ilp_stops_at_the_allowed_gap_or_the_time_limit():
    edges, costs = complete_graph(50, 0)
    loose = solve(edges, costs, lower_bound=True).gap
    assert 0 < solve(edges, costs, method="ilp", gap=0.95 * loose).gap <= 0.95 * loose
    started = time.monotonic()
    assert solve(edges, costs, method="ilp", time_limit=1).gap > 0
    assert time.monotonic() - started < 60, "the proof takes hours"


@pytest.mark.data
def test_multilevel_finds_the_proven_optima_of_cp_lib(data_root):
    instances = {path.stem: np.load(path) for path in (data_root / "reference/multicut").glob("*.npz")}
    missed = [name for name, x in instances.items() if solve(x["edges"], x["costs"]).energy != x["optimum"]]
    assert len(instances) == 20
    assert len(missed) <= 1, missed


@pytest.mark.data
@pytest.mark.parametrize("name", ["cars", "wildcats", "zoo"])
def test_ilp_proves_the_optima_of_cp_lib(data_root, name):
    instance = np.load(data_root / f"reference/multicut/{name}.npz")
    result = solve(instance["edges"], instance["costs"], method="ilp")
    assert result.lower_bound == result.energy == instance["optimum"]


@pytest.mark.parametrize("hubs", [1, 3])
def test_a_star_is_one_cluster(hubs):
    edges = [(hub, leaf) for hub in range(hubs) for leaf in range(hubs, 20_000)]
    assert solve(edges, np.ones(len(edges))).labels.max() == 0


def test_a_chain_in_which_each_join_enables_the_next_is_one_cluster():
    count = 3000
    attracted = [(node, node + step) for step in (1, 2) for node in range(count - step)]
    repelled = [(node, node + 3) for node in range(count - 3)]
    costs = [1.0] * len(attracted) + [-0.5] * len(repelled)
    assert solve(attracted + repelled, costs).energy <= 0


def test_on_a_large_noisy_grid_the_default_beats_kernighan_lin():
    random, ids = np.random.default_rng(0), np.arange(150 * 150).reshape(150, 150)
    edges = np.vstack([np.c_[ids[:, :-1].ravel(), ids[:, 1:].ravel()], np.c_[ids[:-1].ravel(), ids[1:].ravel()]])
    tiles = edges // 150 // 15 * 150 + edges % 150 // 15
    costs = np.where(tiles[:, 0] == tiles[:, 1], 1, -1) + random.normal(size=len(edges))
    assert solve(edges, costs).energy < solve(edges, costs, method="kl").energy
