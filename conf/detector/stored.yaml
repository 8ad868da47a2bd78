# A sequence's det/det.txt where it has one. Any other sequence is tracked by motion alone.
defaults:
  - shared@_here_: boxes
  - _self_

name: stored
_target_: jointmc.detection.source.StoredIfAny
stored_as: [det]
