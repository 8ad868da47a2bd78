# @package _global_
# A folder of your own sequences.
defaults:
  - shared/selection
  - _self_
  - override /scene: generic
  - override /detector: stored

dataset:
  name: folder
  _target_: jointmc.datasets.folder.OwnFolder
  # Holds video files, and folders of one sequence each. train/, val/ and test/ inside it are splits.
  path: null
  # The number that the names in masks/ give a video's first frame: 0 or 1.
  first_frame: 0
