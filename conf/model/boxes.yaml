# Detections alone, from their geometry and scores. It needs no frames.
defaults:
  - joint
  - _self_

name: boxes
low: null
cross: null
finding: null
