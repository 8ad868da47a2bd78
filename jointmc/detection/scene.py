"""What kind of objects a dataset holds, and so how its detections are treated."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from jointmc.core.config import Share


@dataclass(frozen=True)
class Scene:
    name: str
    task: Literal["tracking", "segmentation"]
    """Tracking wants all that is detected; segmentation wants what moves, detected or not."""
    sigma: Annotated[float, Meta(gt=0)]
    """A trajectory further than this from a box is repelled by it (2016, eq. 4)."""
    template: Literal["pedestrian", "generic"]
    """The shape of a box that has no mask of its own."""
    network_masks: Literal["template", "sam"]
    """What `detector.masks=auto` gives the boxes that a network has just found."""
    category: str | None
    """The one class that is kept of a network's output; None keeps all."""
    confident_only: bool
    """Keeps only the boxes that reach the detector's `confident` score (2016, section 4.1)."""
    min_box_cover: Share
    max_image_cover: Share
    """A mask must cover at least the first share of its box, and at most the second of the image."""

    @property
    def upright(self) -> bool:
        """The objects are people on a ground plane."""
        return self.template == "pedestrian"
