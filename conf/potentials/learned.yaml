# Small fitted models for all three edge types (docs/potentials.md).
name: learned
# A file from `jointmc fit`, whose fits replace the shipped ones.
path: null
# Runs each sequence with the fits that never saw it.
leave_out: false
limb_share: 0.6
# The size of the frames that the scorers were fitted to: 854 x 480.
working_pixels: 410000

low:
  _target_: jointmc.graph.trajectories.LearnedTrajectoryEdges
  # Lengths are in pixels of a 480p frame.
  neighbourhood: {radius: 100, samples: 14, falloff: 1.0, anchor_every: 20, min_steps: 2}
  continuation: {max_gap: 2, velocity_steps: 5, max_distance: 20, per_gap: 2}
  # Where one object hides another, every lost trajectory is followed by a new one: such edges are no
  # independent evidence.
  continuation_weight: 0.5
  # How far the beliefs in two trajectories that move alike stand or fall together.
  correlation: 0.5

tracking:
  high_weight: 1.0
  high_offset: 0.0
  cross_weight: 1.0
  high:
    _target_: jointmc.graph.levels.Levels
    # The boxes say who is who, and the trajectories then join them.
    keeps_groups_apart: true
    # Added to every margin and doubt where frames or embeddings can mend a needless cut.
    caution: 0.3
    # A level's links span at most `steps` detections or `seconds`, and each end has this many `partners`. It takes
    # its `margin` off every logit.
    first: {steps: 1, seconds: 0, partners: 3, margin: 2.7}
    # A round may first drop the boxes below `least_quality`, cut the chains open where a switch is likelier than
    # `most_doubt`, and set aside the pieces with fewer than `least_boxes`.
    rounds:
      - levels:
          - {steps: 3, seconds: 0, partners: 3, margin: 2.0}
          - {steps: 6, seconds: 0, partners: 4, margin: 1.6}
      - least_quality: 0.2
        levels:
          - {steps: 10, seconds: 0, partners: 4, margin: 1.5}
          - {steps: 8, seconds: 1.0, partners: 6, margin: 1.0}
          - {steps: 8, seconds: 2.0, partners: 6, margin: 0.5}
      - least_quality: 0.3
        most_doubt: 0.05
        least_boxes: 4
        levels:
          - {steps: 8, seconds: 1.0, partners: 6, margin: 1.0}
          - {steps: 8, seconds: 2.0, partners: 8, margin: 0.0}
      - least_quality: 0.35
        most_doubt: 0.15
        least_boxes: 4
        levels:
          - {steps: 8, seconds: 1.5, partners: 6, margin: 0.5}
          - {steps: 8, seconds: 3.0, partners: 8, margin: 0.0}
      - least_boxes: 6
        levels:
          - {steps: 8, seconds: 4.0, partners: 8, margin: -0.7}
  cross:
    _target_: jointmc.graph.cross.LearnedCrossEdges
    role: cross_templates
    sampling: {inside: 64, ring: 32, far: 4, ring_width: 0.6}

segmentation:
  high_weight: 1.0
  high_offset: 0.0
  cross_weight: 1.0
  high:
    _target_: jointmc.graph.levels.Levels
    # The motion may make one object of a rider and a horse.
    keeps_groups_apart: false
    caution: ${potentials.tracking.high.caution}
    first: ${potentials.tracking.high.first}
    rounds: ${potentials.tracking.high.rounds}
  cross:
    _target_: jointmc.graph.cross.LearnedCrossEdges
    role: cross_masks
    sampling: {inside: 1500, ring: 300, far: 30, ring_width: 0.4}

# Without a detector, the video proposes its own regions.
finding:
  trajectories: ${potentials.low}
  # Regions are first linked as a detector's boxes are.
  links: ${potentials.tracking.high}
  # Each further level joins the parts of objects, and takes its margin off every logit.
  objects: {margins: [1.5, 0.5, 0.0]}
