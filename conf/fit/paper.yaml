# The shipped fits of the papers' detection edges, whose weights the papers do not give.
defaults:
  - own
  - _self_

start: nothing
noisy_copies: 2
only: [logistic_edges, tracklets_pairs, matches_pairs]
runs:
  - dataset=mot15 dataset.split=train detector=frcnn potentials=paper
  - dataset=mot15 dataset.split=train detector=public potentials=paper
  - dataset=mot15 dataset.split=train detector=frcnn model=boxes potentials=paper
  - dataset=mot15 dataset.split=train detector=public model=boxes potentials=paper
  - dataset=folder dataset.path=${data_root}/reference/mot15_without_frames detector=frcnn model=boxes potentials=paper
  - dataset=mot15 dataset.split=train dataset.stop=100 detector=dpm_tracklets model=boxes potentials=paper
  - dataset=mot15 dataset.split=train dataset.stop=100 detector=deepmatching model=boxes potentials=paper
