"""The files in conf/, composed by Hydra for the Python API, for presets and for fitting."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, cast

from jointmc.core.config import build
from jointmc.core.errors import UserError
from jointmc.pipeline.settings import Settings

if TYPE_CHECKING:
    from jointmc.core.labels import Sample
    from jointmc.datasets.base import Dataset

_PACKAGE = Path(__file__).parents[1]
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
"""Inside the package in a wheel, and beside it in a checkout."""
GROUPS = ("dataset", "detector", "scene", "model", "potentials", "flow", "solver", "export")

_ONE_HYDRA = Lock()


def compose(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The resolved config. Keys are those of the command line: `detector`, `dataset.path`, `prior`."""
    from omegaconf import OmegaConf

    chosen = {group: str(overrides[group]) for group in GROUPS if group in overrides}
    for group, choice in chosen.items():
        if choice not in (options := choices_of(group)):
            raise UserError(f"There is no {group}={choice}. Choose from: {', '.join(options)}.")
    config = deepcopy(_with_choices(tuple(f"{group}={choice}" for group, choice in chosen.items())))
    for key, value in overrides.items():
        if key not in chosen:
            _assign(config, key, value)
    return resolve(OmegaConf.create(config))


def resolve(cfg: Any) -> dict[str, Any]:
    from omegaconf import OmegaConf
    from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

    try:
        return cast(dict, OmegaConf.to_container(cfg, resolve=True, throw_on_missing=True))
    except MissingMandatoryValue as error:
        raise UserError(f"This command needs {error.full_key}=. See docs/configuration.md.") from error
    except OmegaConfBaseException as error:
        raise UserError(f"Bad setting {error.full_key}: {str(error).splitlines()[0]}") from error


def dataset_of(config: Mapping[str, Any]) -> Dataset:
    """Checks the dataset's settings, and reads nothing yet."""
    return build(config["dataset"], "dataset")


def samples_of(config: Mapping[str, Any]) -> list[Sample]:
    """The sequences of the config's dataset."""
    cache_dir = Settings.from_config(config).cache_dir
    return dataset_of(config).samples(Path(config["data_root"]).expanduser(), cache_dir)


def choices_of(group: str) -> list[str]:
    return sorted(path.stem for path in (CONF / group).glob("*.yaml"))


@contextmanager
def our_hydra() -> Iterator[None]:
    """Points Hydra at conf/. The caller may be a Hydra program too, and gets its own Hydra back."""
    import hydra
    from hydra.core.global_hydra import GlobalHydra

    with _ONE_HYDRA:
        callers = GlobalHydra.instance()
        GlobalHydra.set_instance(deepcopy(callers))
        GlobalHydra.instance().clear()
        try:
            with hydra.initialize_config_dir(str(CONF), "jointmc", version_base="1.3"):
                yield
        finally:
            GlobalHydra.set_instance(callers)


@lru_cache(32)
def _with_choices(choices: tuple[str, ...]) -> dict[str, Any]:
    import hydra
    from omegaconf import OmegaConf

    with our_hydra():
        return cast(dict, OmegaConf.to_container(hydra.compose("config", list(choices))))


def _assign(config: dict[str, Any], key: str, value: Any) -> None:
    """Python's values need no trip through the command line's grammar."""
    node, (*parents, leaf) = config, key.split(".")
    for depth, part in enumerate([*parents, leaf]):
        if not isinstance(node, dict) or part not in node:
            known = f" Choose from: {', '.join(node)}." if isinstance(node, dict) else ""
            raise UserError(f"There is no setting {key}.{known}")
        if depth < len(parents):
            node = node[part]
    if isinstance(value, str | Path):
        # A value is text, never an interpolation.
        value = str(value).replace("${", r"\${")
    node[leaf] = value.tolist() if hasattr(value, "tolist") else value
