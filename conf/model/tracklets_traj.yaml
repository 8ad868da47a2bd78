# Trajectories are linked only through the detections (2016, table 3).
defaults:
  - joint
  - _self_

name: tracklets_traj
low: null
finding: null
