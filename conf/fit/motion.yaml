# The shipped fits of the trajectory edges.
defaults:
  - own
  - _self_

start: nothing
rounds: 2
only: [foreground, context_*, trajectory_pairs, continuations]
runs:
  - dataset=davis model=mce
  - dataset=davis model=mce dataset.stop=20
  - dataset=fbms59 model=mce
  - dataset=mot15 dataset.split=train model=mce
