# Fits to the command's own dataset, detector and model.
# Otherwise, a list of runs that give examples, each with its settings and its weight. The command's own run is then
# only scored.
runs: []
# shipped: adjust the shipped scorers, the further the more frames are labelled. nothing: train new ones.
start: shipped
# The first round makes its tables with the shipped scorers, and each later one with those of the round before.
rounds: 1
# Each video is scored with scorers that were fitted without its fold.
folds: 4
# Each sequence with labelled tracks is repeated this often with other spans, frame rates, cameras and scores,
noisy_copies: 3
# and this often with a simulated detector. There are also this many videos of generated paths.
simulations: 0
generated: 0
# Patterns of the roles to fit. The others keep their shipped fits.
only: ["*"]
# How a role is trained; the first pattern that matches counts.
roles:
  pairs: {hidden: [32, 16], decay: 0.3, epochs: 8, examples: 400000}
  links: {hidden: [56, 28], decay: 0.12, epochs: 8, examples: 1300000, members: 3}
  looks: {hidden: [24, 12], decay: 0.5, epochs: 8, examples: 400000, members: 3}
  rivals: {hidden: [24, 12], decay: 0.1, epochs: 4, examples: 500000, members: 2}
  boxes: {hidden: [32, 16], decay: 0.1, epochs: 4, examples: 450000, members: 2}
  switches: {hidden: [24, 12], decay: 0.7, epochs: 8, examples: 300000, members: 2}
  smoothing: {hidden: [32, 16], decay: 0.1, epochs: 4, examples: 500000}
  meetings: {hidden: [16, 8], decay: 0.5, epochs: 8, examples: 400000, members: 3}
  detours: {hidden: [24, 12], decay: 0.2, epochs: 6, examples: 500000}
  followed: {hidden: [24, 12], decay: 0.2, epochs: 6, examples: 500000, members: 2}
  parts: {hidden: [32, 16], decay: 0.8, epochs: 16, examples: 150000, members: 2}
  objects: {hidden: [], decay: 3.0, epochs: 16, examples: 60000}
  tracks: {hidden: [12], decay: 2.0, epochs: 16, examples: 60000, members: 2}
  logistic_edges: &linear {hidden: [], decay: 0.01, epochs: 20, examples: 100000}
  tracklets_pairs: *linear
  matches_pairs: *linear
  "*": {hidden: [16, 8], decay: 0.05, epochs: 12, examples: 150000}
# The roles that answer with maps are trained only from nothing, and with PyTorch. Each step takes 8 parts of `size` from
# examples that are enlarged by a factor within `zoom`.
networks:
  finder: {widths: [16, 24, 32, 48, 64], size: [128, 96], zoom: [0.75, 1.6], steps: 1500, frames: 60, generated_frames: 10}
  outliner: {widths: [16, 24, 32, 48], size: [72, 72], zoom: [0.8, 1.3], steps: 1500, frames: 36, generated_frames: 4}
  box_outliner: {widths: [16, 24, 32, 48], size: [88, 88], zoom: [0.75, 1.2], steps: 2000, frames: 48, generated_frames: 4}
