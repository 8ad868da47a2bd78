# Trajectories alone (2015).
defaults:
  - joint
  - _self_

name: mce
high: null
cross: null
finding: null
