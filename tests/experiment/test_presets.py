import re

import pytest

from jointmc.experiment.presets.spec import load_preset, names

QUICK = ("2015-figure6", "2015-table3", "2016-figure3")
"""One of each kind."""


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK)) for name in names()]
)
def test_every_preset_makes_all_its_runs(jointmc, all_datasets, tmp_path, name):
    jointmc("preset", name, f"data_root={all_datasets}")
    preset, text = load_preset(name), (tmp_path / f"outputs/presets/{name}.md").read_text()
    assert "Not run" not in text and "Sequences of" in text
    for row in preset.rows:
        assert len(re.findall(rf"\*\*{re.escape(row)}(, prior 0.5)?\*\* \| -?\d", text)) == len(preset.blocks)
    assert preset.kind == "table" or (tmp_path / f"outputs/presets/{name}.png").stat().st_size > 5000


def test_a_preset_names_what_it_cannot_run(jointmc, tmp_path):
    jointmc("preset", "2015-figure6", "data_root=absent", fails=True)
    assert (
        "Not run (VSB100: MCe): The dataset vsb100 is missing"
        in (tmp_path / "outputs/presets/2015-figure6.md").read_text()
    )
