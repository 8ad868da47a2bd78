defaults:
  - default
  - _self_

name: fast
resolution: {scale: 0.4, min_pixels: 49152, max_pixels: 330000}
forward: {patch_stride: 6, iterations: 8, refinements: 2}
backward: {patch_stride: 6, iterations: 6}
