# Metrics, tracks and trajectories, and also:
name: full
masks: true
overlay: true
report: true
# The overlay shows all of a cluster's boxes (2016, figure 7), not only the best.
all_boxes: false
graph: false
# Further result files: [coco], [cvat] or [coco,cvat].
formats: []
