# MC, then neighbouring clusters are merged while one affine motion explains both (2015, section 6).
defaults:
  - mc
  - _self_

name: mc_pp
clustering:
  _target_: jointmc.baselines.affine_merge.AffineMerge
  # The most that a merge may add to the root mean square error of either cluster, in pixels a frame.
  tolerance: 0.5
