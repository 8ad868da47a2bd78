# The shipped network that outlines an object. It needs the PyTorch extra.
defaults:
  - objects
  - _self_

only: [outliner]
