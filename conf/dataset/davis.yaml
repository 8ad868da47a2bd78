# @package _global_
# DAVIS/ under the data root. Its validation set is the test split.
defaults:
  - shared/selection
  - _self_
  - override /scene: objects
  - override /detector: none

dataset:
  name: davis
  _target_: jointmc.datasets.davis.Davis
