# 2016, section 4.1: confident boxes of any class, each with a mask of plausible size.
name: objects
_target_: jointmc.detection.scene.Scene
# tracking: all that is detected is an object. segmentation: what moves is one, detected or not.
task: segmentation
sigma: 2.0
template: generic
network_masks: sam
category: null
confident_only: true
min_box_cover: 0.2
max_image_cover: 0.6
