# `jointmc`: config.yaml, and what only the command line needs.
defaults:
  - config
  - _self_
  - override hydra/job_logging: jointmc
  - override hydra/hydra_logging: jointmc

# The overall metric that a sweep plots and tunes. null: HOTA, else F.
objective: null
mlflow:
  experiment: ${oc.env:MLFLOW_EXPERIMENT_NAME,jointmc}
  # null: the command's overrides.
  run_name: null

hydra:
  # The job writes .hydra itself, once it knows that the folder is free.
  output_subdir: null
  job:
    name: jointmc
  run:
    # With microseconds, so that runs started together do not share a folder.
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  sweep:
    dir: ${hydra.run.dir}
