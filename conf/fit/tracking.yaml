# The shipped scorers of boxes and their links.
defaults:
  - own
  - _self_

start: nothing
rounds: 1
folds: 4
noisy_copies: 4
simulations: 2
generated: 200
only: [pairs, links, looks, rivals, boxes, switches, smoothing]
runs:
  - {weight: 1.0, copies: 10, settings: "dataset=mot15 dataset.split=train detector=frcnn"}
  - {weight: 1.0, copies: 10, settings: "dataset=mot15 dataset.split=train detector=public"}
  - {weight: 1.0, settings: "dataset=folder model=boxes dataset.path=${data_root}/reference/mot15_without_frames detector=frcnn"}
  - {weight: 1.0, copies: 2, settings: "dataset=folder model=boxes dataset.path=${data_root}/boxes/mot17-sdp"}
  - {weight: 1.0, copies: 2, settings: "dataset=folder model=boxes dataset.path=${data_root}/boxes/mot17-yolox"}
  - {weight: 1.0, settings: "dataset=folder model=boxes dataset.path=${data_root}/boxes/dance"}
  - {weight: 1.0, settings: "dataset=folder model=boxes dataset.path=${data_root}/boxes/kitti-car"}
  - {weight: 1.0, settings: "dataset=folder model=boxes dataset.path=${data_root}/boxes/kitti-pedestrian"}
  # These detections are simulated, or there are none.
  - {weight: 0.8, copies: 0.7, settings: "dataset=folder model=boxes dataset.path=${data_root}/boxes/sports-simulated"}
  - {weight: 0.8, copies: 0.7, settings: "dataset=folder model=boxes dataset.path=${data_root}/boxes/animals-simulated"}
  - {weight: 0.8, copies: 0.7, settings: "dataset=folder model=boxes dataset.path=${data_root}/boxes/drone-simulated"}
  - {weight: 0.3, detected: false, settings: "dataset=folder model=boxes dataset.path=${data_root}/boxes/dance-labels"}
