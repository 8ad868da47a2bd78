# @package _global_
# Your own clip.
defaults:
  - shared/selection
  - _self_
  - override /scene: generic
  - override /detector: none

dataset:
  name: video
  _target_: jointmc.datasets.video.OwnVideo
  # A video file, a folder of images, or a folder in MOTChallenge's layout.
  path: null
  # Optional labels, which give metrics: a file of MOTChallenge rows, and a folder of masks.
  boxes: null
  masks: null
  # The number that the masks' names give a video file's first frame: 0 or 1. null: told from the names.
  first_frame: null
