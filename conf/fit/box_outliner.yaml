# The shipped network that outlines the object in a detector's box. It needs the PyTorch extra.
defaults:
  - objects
  - _self_

only: [box_outliner]
