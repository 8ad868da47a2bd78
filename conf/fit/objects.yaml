# The shipped scorers of the upper levels, which join and judge a video's own regions.
defaults:
  - own
  - _self_

start: nothing
rounds: 2
folds: 3
only: [parts, objects, tracks]
runs:
  - {weight: 0.4, settings: "dataset=fbms59"}
  # These masks give all objects one value.
  - {weight: 1.3, tells_apart: false, settings: "dataset=folder dataset.path=${data_root}/clips/fixed-camera"}
  - {weight: 0.8, settings: "dataset=mot15 dataset.split=train detector=none"}
  - {weight: 1.0, settings: "dataset=folder dataset.path=${data_root}/clips/davis-train"}
  - {weight: 1.0, settings: "dataset=davis"}
  - {weight: 0.4, generated: true, settings: "dataset=generated dataset.count=160"}
