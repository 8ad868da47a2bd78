"""Hydra's task functions: from a composed config to a finished job."""

import importlib
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any, cast

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from jointmc.core.errors import UserError
from jointmc.core.parallel import available_cores
from jointmc.experiment.config import resolve
from jointmc.experiment.jobs.failures import refuse
from jointmc.experiment.jobs.job import InSweep, Job, report_failure, run_job
from jointmc.experiment.jobs.provenance import code_version
from jointmc.experiment.launching.objective import check_objective, value_of
from jointmc.experiment.overrides import paths_in
from jointmc.experiment.results.run_folder import RunFolder
from jointmc.experiment.results.summary import Summary


def run_task(command: str, sweep: InSweep | None, cfg: DictConfig) -> Summary:
    hydra = HydraConfig.get()
    if sweep and cfg.threads is None:
        cfg.threads = threads_per_job(hydra.launcher)
    overrides = [override for override in hydra.overrides.task if not override.startswith("mlflow.")]
    summary = Summary(
        command, overrides, cast(dict, OmegaConf.to_container(cfg)), code_version(), sweep.id if sweep else None
    )
    folder = Path(hydra.runtime.output_dir)
    # Relative paths start where the command did, even under hydra.job.chdir=true.
    with chdir(hydra.runtime.cwd):
        try:
            summary.config = resolve(cfg)
            check_objective(summary.config["objective"])
            module = importlib.import_module(f"jointmc.experiment.commands.{command}")
            work = module.prepare(summary.config, folder)
        except UserError as error:
            if not sweep:
                # A slip on the command line is no run: it leaves the folder's results and MLflow alone.
                summary.status, summary.error = "FAILED", report_failure(error)
                return summary
            work = partial(refuse, error)
        records = {"config": cfg, "hydra": {"hydra": hydra}, "overrides": hydra.overrides.task}
        configs = {} if hydra.output_subdir else {name: OmegaConf.to_yaml(one) for name, one in records.items()}
        job = Job(RunFolder(folder, paths_in(summary.config)), summary, configs, sweep)
        run_job(work, job, folder / f"{hydra.job.name}.log")
    return summary


def sweep_task(command: str, sweep: InSweep, tuning: bool, cfg: DictConfig) -> float | None:
    """Returns the figure that a tuning sweeper asks for."""
    summary = run_task(command, sweep, cfg)
    if summary.error:
        raise UserError(summary.error)
    return value_of(summary.config["objective"], summary.totals()) if tuning else None


def threads_per_job(launcher: Any) -> int | None:
    """A job's share of the cores. None, for all of them, when jobs run one after another."""
    if "cpus_per_task" in launcher:
        return launcher.cpus_per_task or 1
    if "n_jobs" in launcher:
        cores = available_cores()
        # joblib counts back from the number of cores: -1 is all.
        jobs = launcher.n_jobs if launcher.n_jobs > 0 else cores + 1 + launcher.n_jobs
        return max(1, cores // max(1, jobs))
    return None
