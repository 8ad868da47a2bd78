# Motion alone, between trajectories with a common life (2015, eq. 5 and 6).
defaults:
  - shared@low: motion
  - _self_

name: mc
high: null
high_offset: 0.0
cross: null
finding: null
clustering:
  _target_: jointmc.graph.clustering.Multicut
