"""Colour, light, texture, shape and layout as numbers, with no model.

The subject is the largest thing that stands out from the margin. It is measured apart from the background, so
that a larger subject does not pass for a change of colour.
"""

import numpy as np
from PIL import Image

from holdsup.core.study.table import Array
from holdsup.discovery.images.subject import find_objects

#: Raise it when a measure or the sketch changes, so that cached values are dropped.
VERSION = 2
SIDE, SHORTEST_SIDE = 96, 16
_OF_A_REGION = {"brightness": "colour", "redness": "colour", "yellowness": "colour", "roughness": "texture"}
#: Each measure, and the aspect of a picture that it belongs to.
MEASURES = {
    **{f"{part} {name}": of for part in ("background", "subject") for name, of in _OF_A_REGION.items()},
    "colourfulness": "colour",
    "light from above": "colour",
    "upright grain": "texture",
    "number of objects": "number",
    "subject size": "form",
    "subject elongation": "form",
    "subject raggedness": "form",
    "subject uprightness": "form",
    "subject elevation": "place",
    "subject rightwardness": "place",
}
#: From log RGB to light, red against green, and yellow against blue. Exposure moves only light.
_OPPONENTS = np.array([[1 / 3, 1, 0.5], [1 / 3, -1, 0.5], [1 / 3, 0, -1]], np.float32)
#: Added before the logarithm, which would otherwise blow up the noise in the darkest pixels.
_FLARE = 16


def measure(image: Image.Image) -> Array:
    """In the order of `MEASURES`. The subject's are NaN where nothing stands out."""
    from scipy import ndimage

    if min(image.size) < SHORTEST_SIDE:
        image = image.resize((max(image.width, SHORTEST_SIDE), max(image.height, SHORTEST_SIDE)))
    colours = np.log(np.asarray(image, np.float32) + _FLARE) @ _OPPONENTS
    light = colours[..., 0]
    detail = np.abs(light - ndimage.uniform_filter(light, 3))
    labels, areas = find_objects(colours)
    background = _inside(labels == 0)
    found = _region("background", background, colours, detail) | _lighting(light, background)
    found["colourfulness"] = float(np.hypot(colours[..., 1], colours[..., 2])[background].mean())
    found["number of objects"] = int(np.count_nonzero(areas))
    if areas.any():
        subject = labels == 1 + areas.argmax()
        found |= _region("subject", _inside(subject), colours, detail) | _outline(subject)
    return np.array([found.get(name, np.nan) for name in MEASURES], np.float32)


def _inside(region: Array) -> Array:
    """Without its rim, where it blends into what is next to it."""
    from scipy import ndimage

    core = ndimage.minimum_filter(region, 5)
    return np.asarray(core if core.any() else region if region.any() else ~region)


def _region(part: str, region: Array, colours: Array, detail: Array) -> dict[str, float]:
    values = (*colours[region].mean(axis=0), detail[region].mean())
    return {f"{part} {name}": float(value) for name, value in zip(_OF_A_REGION, values, strict=True)}


def _lighting(light: Array, background: Array) -> dict[str, float]:
    down, across = (float(np.abs(slope[background]).mean()) for slope in np.gradient(light))
    height = -np.nonzero(background)[0] / len(light)
    height -= height.mean()
    return {
        "upright grain": (across - down) / (across + down + 1e-6),
        "light from above": float(height @ light[background] / (height @ height + 1e-6)),
    }


def _outline(subject: Array) -> dict[str, float]:
    """From the ellipse with the same moments. A ragged subject is one that this ellipse fits badly."""
    points = np.argwhere(subject).astype(float)
    centre = points.mean(axis=0)
    points -= centre
    moments = points.T @ points / len(points) + np.eye(2) / 12
    short, long = np.linalg.eigvalsh(moments)
    reach = ((points @ np.linalg.inv(moments)) * points).sum(axis=1)
    return {
        "subject size": len(points) / subject.size,
        "subject elongation": float(np.log(long / short) / 2),
        "subject raggedness": float(4 * np.pi * np.sqrt(short * long) / len(points) - 1 + np.mean(reach > 4)),
        "subject uprightness": float((moments[0, 0] - moments[1, 1]) / (long - short + 1e-6)),
        "subject elevation": float(1 - centre[0] / subject.shape[0]),
        "subject rightwardness": float(centre[1] / subject.shape[1]),
    }
