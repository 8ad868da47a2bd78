# 2016, sections 4.2 and 4.3: every box, and the pedestrian template.
name: pedestrians
_target_: jointmc.detection.scene.Scene
# tracking: all that is detected is an object. segmentation: what moves is one, detected or not.
task: tracking
sigma: 1.2
template: pedestrian
network_masks: template
category: person
confident_only: false
min_box_cover: 0.0
max_image_cover: 1.0
