# More patches and iterations, for about twice the time.
defaults:
  - default
  - _self_

name: fine
forward: {patch_stride: 3, iterations: 25, refinements: 5}
backward: {finest_level: 0}
