# Any video: every box, and an elliptic template.
name: generic
_target_: jointmc.detection.scene.Scene
# tracking: all that is detected is an object. segmentation: what moves is one, detected or not.
task: tracking
sigma: 2.0
template: generic
network_masks: template
category: null
confident_only: false
min_box_cover: 0.0
max_image_cover: 1.0
