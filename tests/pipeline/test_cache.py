import logging
import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from jointmc.pipeline.cache import Cache


class Counted:
    def __init__(self):
        self.calls = 0

    def __call__(self):
        self.calls += 1
        time.sleep(0.02)
        return [("a", np.arange(100)), ("b", np.ones(3))]


def entry(folder, compute, inputs=0, limit=1e9):
    return Cache(folder, limit).entry("stage", ("motion",), inputs, compute)


def test_jobs_that_run_at_once_compute_a_stage_once_and_other_inputs_again(tmp_path):
    compute = Counted()
    with ThreadPoolExecutor(4) as pool:
        assert [one["a"].sum() for one in pool.map(lambda _: entry(tmp_path, compute), range(4))] == [4950] * 4
    assert compute.calls == 1
    entry(tmp_path, compute, inputs=1)
    assert compute.calls == 2


def test_a_damaged_entry_is_never_served(tmp_path):
    entry(tmp_path, Counted())
    (path,) = tmp_path.rglob("*.npz")
    whole = path.read_bytes()
    flipped = (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(0, len(whole), 23))
    for damaged in [b"", whole[:-30], *flipped]:
        path.write_bytes(damaged)
        again = entry(tmp_path, lambda: [("a", np.arange(100)), ("b", np.ones(3))])
        assert (again["a"].tolist(), again["b"].tolist()) == (list(range(100)), [1, 1, 1])


def test_an_interrupted_stage_leaves_nothing(tmp_path):
    def interrupted():
        yield "a", np.ones(9)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        entry(tmp_path, interrupted)
    assert not list(tmp_path.rglob("*.npz"))


def test_the_entry_used_longest_ago_goes_first_and_stays_readable(tmp_path):
    first, second = (entry(tmp_path, Counted(), inputs) for inputs in (1, 2))
    for path in tmp_path.rglob("*.npz"):
        os.utime(path, (0, 0))
    entry(tmp_path, Counted(), 1)
    third = entry(tmp_path, Counted(), 3, limit=2.5 * path.stat().st_size)
    assert {path.stem for path in tmp_path.rglob("*.npz")} == {first.key, third.key}
    assert second["a"].sum() == 4950


def test_only_the_caches_own_unchanged_entries_are_evicted(tmp_path):
    changed = tmp_path / "stages" / f"{entry(tmp_path, Counted(), 1).key}.npz"
    untouched = tmp_path / "stages" / f"{entry(tmp_path, Counted(), 2).key}.npz"
    mine = [changed, tmp_path / "stages/mine.npz", tmp_path / "stages/.hidden.npz"]
    for path in mine:
        path.write_text("mine")
        os.utime(path, (0, 0))
    entry(tmp_path, Counted(), 3, limit=0)
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert not untouched.exists()


def test_a_cached_stage_says_what_it_said_the_first_time(tmp_path, caplog):
    def warns():
        logging.getLogger("jointmc.example").warning("Dropped %d boxes (100%%).", 3)
        return [("a", np.ones(1))]

    entry(tmp_path, warns)
    entry(tmp_path, Counted())
    assert caplog.messages == ["Dropped 3 boxes (100%)."] * 2
