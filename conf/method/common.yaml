# The prior probability that an edge is cut, strictly between 0 and 1. Higher gives more clusters.
prior: 0.5
# The spacing of the trajectories, in pixels.
sampling: 8
# A larger frame is seen as if shrunk to this many pixels, or less far where a detector's boxes are small. `sampling` and
# the flow's size then count in the shrunken pixels; results are always in the frame's own. null: never.
working_pixels: ${oc.select:potentials.working_pixels,null}
# Your own point trajectories: a table with the columns trajectory, frame, x, y, or a folder with NAME.csv for each sequence.
trajectories: null
# One vector for each row of a table of stored boxes: a .npy or .csv file, or a folder with one for each sequence.
embeddings: null
# null: every core, or in a parallel sweep the job's share.
threads: null
# null: the platform's cache folder.
cache_dir: ${oc.env:JOINTMC_CACHE,null}
# Past this size, the entries that were used longest ago are removed.
cache_limit_gb: 20
# A job that would need more is refused. null: the machine's memory.
memory_limit_gb: null

# A cost is weight x (the potential's cost + offset - logit(prior)). The prior leaves cross edges alone.
edges:
  low:
    weight: 1.0
    offset: 0.0
  high:
    weight: ${oc.select:detector.high_weight,${potentials.${scene.task}.high_weight}}
    offset: ${model.high_offset}
  cross:
    weight: ${potentials.${scene.task}.cross_weight}
    offset: 0.0

tracker:
  # (a, b): a point is lost where |w + w'|^2 > a (|w|^2 + |w'|^2) + b, in the flow's own pixels,
  occlusion: [0.01, 0.25]
  # and where |grad u|^2 + |grad v|^2 > a |w|^2 + b.
  boundary: [0.01, 0.02]
  # Points start where the texture exceeds this share of the frame's mean.
  min_texture: 0.01
  # A new shot begins where fewer points survive than this share, and the frames correlate less than this.
  cut_survival: 0.35
  cut_correlation: 0.3

windows:
  # A longer shot is solved in windows of at most this many frames.
  length: 120
  overlap: 16
  # A window also holds the detections up to this many seconds before and after it.
  context: 4.0

clusters:
  # Smaller clusters of trajectories are dropped.
  min_trajectories: 3
  # The least sum of floor(sqrt(steps)) over a cluster's trajectories.
  min_evidence: 10
  # With learned potentials and a max_dropped above 0, a trajectory is dropped if it is less likely than this to be
  # what its cluster is: background, or not. A cluster loses at most this share of its points that way.
  min_agreement: 0.93
  max_dropped: 0.0
  # A cluster without a track of its own joins the one whose boxes hold this share of its points. null: never.
  limb_share: ${potentials.limb_share}
  # Without a detector, a cluster gets a box in the frames where it has this many points.
  min_box_points: 8

tracks:
  # The number of objects, where you know it. At most this many tracks remain, and broken ones are joined.
  count: null
  min_detections: 2
  # The least probability, from the potentials, that a box is on an object; without a detector, that a track is one.
  min_confidence: 0.45
  # The longest gap that is filled, in seconds.
  max_gap: 2.0
  # The share of the learned correction that a box's place and its size get. 0 keeps the detector's boxes.
  place_smoothing: 1.0
  size_smoothing: 1.0
  # Under scene=pedestrians, how far a box's width moves towards the usual share of the height.
  aspect_pull: 0.5

dense:
  # sam: SAM 2 corrects the masks of every `refine_every`th frame, and the flow carries that to the others.
  # It needs the PyTorch extra.
  refine: null
  refine_every: 5
  sam: {weights: facebook/sam2.1-hiera-tiny, size: 512}
  # A PyTorch device. null: a GPU if there is one.
  device: ${oc.select:detector.device,null}
  # The rest is for masks that are spread from the points: under potentials=paper or a model other than joint.
  # How far the points' labels spread, and the change in colour that stops them.
  smoothness: 300.0
  edge_contrast: 10.0
  # Objects lose more points than the background does, so theirs count this many times.
  object_weight: 2.0
  colour_weight: 1.4
  final_smoothness: 50.0
  final_contrast: 10.0
  # How far a large mask may reach past its points, in spacings.
  margin: 9
