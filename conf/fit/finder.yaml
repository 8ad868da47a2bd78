# The shipped network that finds what moves in a frame. It needs the PyTorch extra.
defaults:
  - objects
  - _self_

only: [finder]
