"""OpenCV's wheels overwrite each other, and only some have the contrib modules. The default run needs none."""

import cv2

from jointmc.core.errors import UserError


def require_contrib(choice: str) -> None:
    # An overwritten installation keeps the modules' folders, so only a function tells.
    if not hasattr(getattr(cv2, "ximgproc", None), "thinning"):
        raise UserError(
            f"{choice} needs OpenCV's contrib modules, which another OpenCV package has replaced here. Run "
            "`pip install --force-reinstall --no-deps opencv-contrib-python-headless`, or make another choice."
        )
