# @package _global_
dataset:
  # train, val, test or all.
  split: all
  # A list of names. null: every sequence found.
  sequences: null
  # Used where the files carry no frame rate.
  fps: 25
  # The frames range(start, stop, stride), counted from 0. A null stop is the end of the video.
  start: 0
  stop: null
  stride: 1
