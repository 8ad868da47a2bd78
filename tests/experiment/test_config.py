import pytest
from hydra import compose as hydra_compose
from hydra import initialize_config_dir
from omegaconf import OmegaConf

from jointmc.experiment.config import CONF, compose
from jointmc.experiment.overrides import values_of, with_paths_quoted


def test_settings_from_python_give_what_the_command_line_gives():
    overrides = {"dataset": "mot15", "prior": 0.6, "model": "boxes", "potentials": "paper", "edges.high.weight": 2}
    with initialize_config_dir(str(CONF), version_base="1.3"):
        expected = hydra_compose("config", [f"{key}={value}" for key, value in overrides.items()])
    assert compose(overrides) == OmegaConf.to_container(expected, resolve=True)


def test_a_callers_own_hydra_is_left_as_it_was(tmp_path):
    (tmp_path / "theirs.yaml").write_text("a: 1")
    with initialize_config_dir(str(tmp_path), version_base="1.3"):
        assert compose({"solver": "kl", "flow": "fast", "export": "minimal"})["solver"]["name"] == "kl"
        assert hydra_compose("theirs") == {"a": 1}


@pytest.mark.parametrize(
    "key", ["dataset.boxes", "dataset.masks", "detector.matches", "detector.sam.weights", "flow.path"]
)
def test_every_path_may_hold_any_character(key):
    assert values_of(f"{key}=vidéo (1), [a]/gt.txt") == {key: "vidéo (1), [a]/gt.txt"}


def test_a_sweep_over_paths_quotes_each():
    assert with_paths_quoted(["dataset.path=é (1),b"], sweeping=True) == ["dataset.path='é (1)','b'"]


def test_a_value_is_never_an_interpolation():
    assert compose({"dataset": "video", "dataset.path": "${oc.env:HOME}"})["dataset"]["path"] == "${oc.env:HOME}"
