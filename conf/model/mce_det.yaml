# Detections are linked only through the trajectories (2016, table 1).
defaults:
  - joint
  - _self_

name: mce_det
high: null
finding: null
