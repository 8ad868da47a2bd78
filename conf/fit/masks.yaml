# The shipped fit of the cross edges. It needs the PyTorch extra.
defaults:
  - own
  - _self_

start: nothing
only: [cross_*]
runs:
  - dataset=mot15 dataset.split=train detector=frcnn
  - dataset=mot15 dataset.split=train detector=public
  - dataset=davis dataset.stop=20 detector=detr
  - dataset=fbms59 dataset.stop=20 detector=detr
