# More patches and iterations, for about half as much time again.
defaults:
  - default
  - _self_

name: fine
forward: {patch_stride: 3, iterations: 25, refinements: 5}
