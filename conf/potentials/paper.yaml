# The papers' potentials, with the corrections in docs/method.md.
defaults:
  - /model/shared@low: motion
  - _self_

name: paper
# A file from `jointmc fit`, whose fits replace the shipped ones.
path: null
# Runs each sequence with the fits that never saw it.
leave_out: false
limb_share: null
finding: null

low:
  _target_: jointmc.graph.paper.TrajectoryEdges
  # 2015, eq. 7.
  near_bias: 6.0
  spatial_weight: 0.02
  colour_weight: 0.02
  # The asynchronous edges.
  continuation: {max_gap: 5, velocity_steps: 10, max_distance: 20, per_gap: 2}
  continuation_bias: 2.0
  continuation_weight: 0.1

segmentation:
  high_weight: 1.0
  high_offset: 0.0
  cross_weight: 1.0
  # 2016, eq. 5.
  high:
    _target_: jointmc.graph.paper.OverlapEdges
    min_iou: 0.7
    iou_slope: 20
    max_distance: 1.2
    distance_slope: 5
    reach: 4
  # 2016, eq. 4.
  cross:
    _target_: jointmc.graph.paper.TemplateEdges
    sampling: {inside: 400, ring: 300, far: 30, ring_width: 0.6}
    sigma: ${scene.sigma}

tracking:
  high_weight: 100.0
  high_offset: 0.0
  cross_weight: 1.0
  high:
    _target_: jointmc.graph.paper.LogisticEdges
    # In seconds.
    horizon: 1.6
    gaps: 10
    # Boxes get an edge within this many heights, plus this many heights a second.
    reach: 1.0
    speed: 1.5
  cross:
    _target_: jointmc.graph.paper.TemplateEdges
    sampling: {inside: 64, ring: 48, far: 4, ring_width: 0.8}
    sigma: ${scene.sigma}
