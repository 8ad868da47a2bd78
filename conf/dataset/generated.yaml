# @package _global_
# Generated clips with a label map for every frame, for training. They need no download.
defaults:
  - shared/selection
  - _self_
  - override /scene: objects
  - override /detector: none

dataset:
  name: generated
  _target_: jointmc.datasets.generated.dataset.Generated
  # The number of clips. A clip depends on its own number alone.
  count: 8
