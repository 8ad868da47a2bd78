# Dense inverse search, in place of the papers' LDOF.
name: default
_target_: jointmc.motion.flow.Dis
# Flow is computed at this share of the frame's width and height, kept between two pixel counts.
resolution: {scale: 0.5, min_pixels: 76800, max_pixels: 520000}
forward: {finest_level: 0, patch_stride: 5, iterations: 10, refinements: 3}
# Only finds occlusions. At a coarser level it ends too many trajectories on moving objects.
backward: {finest_level: 0, patch_stride: 4, iterations: 8, refinements: 0}
