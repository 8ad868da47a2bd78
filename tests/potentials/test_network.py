import numpy as np
import pytest

from jointmc.potentials.network import Network, layout


def test_a_network_answers_alike_for_a_shifted_input():
    count = sum(one.size**2 * one.inputs * one.outputs + one.outputs for one in layout(1, [4, 6]))
    network = Network(["x"], [4, 6], np.random.default_rng(0).normal(0, 0.4, count).astype("<f2").tobytes())
    maps = np.zeros((64, 96), np.float32)
    maps[20:26, 30:40] = 1
    here, there = network({"x": maps}), network({"x": np.roll(maps, (10, 20), (0, 1))})
    assert here.shape == (64, 96) and here[12:36, 20:50].std() > 0.01
    np.testing.assert_allclose(here[12:36, 20:50], there[22:46, 40:70], atol=1e-4)


@pytest.mark.slow
def test_numpy_runs_what_pytorch_learnt():
    from jointmc.training.unet import UNet, seeded, train_unet

    random = seeded(0)
    maps = random.normal(size=(8, 16, 16, 2)).astype(np.float32)
    targets = (np.roll(maps[..., :1], 1, axis=2) > 0).astype(np.float32)
    model = UNet(["a", "b"], [8, 8])
    train_unet(model, iter([(maps, targets, np.ones_like(targets))] * 150), 150, 1e-2)
    logits = model.exported()({"a": maps[0, ..., 0], "b": maps[0, ..., 1]})
    assert ((logits > 0) == targets[0, ..., 0]).mean() > 0.9
