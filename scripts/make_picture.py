"""Makes the README's picture: the demo under each half of the model, and under both.

python scripts/make_picture.py docs/demo.jpg
"""

import json
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

FRAME = 40
MODELS = {"mce": "Motion alone", "boxes": "Boxes alone", "joint": "Joint"}


def panel(model, title):
    with TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "run.py", f"model={model}", f"hydra.run.dir={folder}"], check=True)
        hota = json.loads(Path(folder, "metrics.json").read_text())["overall"]["HOTA"]
        with av.open(f"{folder}/overlay/generated-demo.mp4") as overlay:
            image = next(islice(overlay.decode(video=0), FRAME, None)).to_ndarray(format="bgr24")
    image = cv2.copyMakeBorder(image, 34, 0, 3, 3, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    return cv2.putText(
        image, f"{title}: HOTA {hota:.0f}", (6, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 1, cv2.LINE_AA
    )


if __name__ == "__main__":
    cv2.imwrite(sys.argv[1], np.hstack([panel(*item) for item in MODELS.items()]), [cv2.IMWRITE_JPEG_QUALITY, 88])
