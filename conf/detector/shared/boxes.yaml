# Stored detections that replace the sequence's det/ folder: a file, a folder of YOLO labels, or a folder
# with a NAME.txt or NAME.json for each sequence.
path: null
# The number that YOLO or COCO files give a video's first frame: 0 or 1. null: told from their names.
first_frame: null
# The classes to keep, by name or number, such as [car, bus]. null: all; of a network's, the scene's category.
classes: null
embeddings: ${embeddings}
# Detects, or reads stored boxes, in every Nth frame only, from the first. Every frame still gets tracks.
every: 1
# The least score of a box. null: `confident` where the scene asks for it, else every box.
threshold: null
confident: null
# template, sam or stored. auto: the masks that come with the boxes; for a network's boxes, the scene's choice.
masks: auto
sam:
  weights: facebook/sam2.1-hiera-tiny
  # The side of the square that frames are resized to. The model was trained at 1024.
  size: 512
# A PyTorch device. null: a GPU if there is one.
device: null
