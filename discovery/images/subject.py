"""Tell what stands out in a picture from its background."""

import numpy as np

from holdsup.core.study.table import Array

#: The share of each side that is taken to show the background.
MARGIN = 0.08
#: Shadows and grain change the light more than the colour, so light counts for less.
WEIGHTS = np.array([0.35, 1, 1], np.float32)
#: In log units: about the least difference in colour that the eye notices.
LEAST_DIFFERENCE = 0.03
#: A smaller share of the picture is a speck.
SMALLEST = 0.002


def find_objects(colours: Array) -> tuple[Array, Array]:
    """The pixels that stand out, numbered by object from 1, and the objects' areas."""
    from scipy import ndimage

    smooth = ndimage.gaussian_filter(colours * WEIGHTS, (0.8, 0.8, 0))
    distance = np.linalg.norm(smooth - _backdrop(smooth), axis=2)
    stands_out = distance > max(_otsu(distance), LEAST_DIFFERENCE)
    labels = ndimage.label(ndimage.binary_fill_holes(stands_out))[0]
    areas = np.bincount(labels.ravel())[1:]
    return labels, np.where(areas >= max(SMALLEST * labels.size, 4), areas, 0)


def _backdrop(colours: Array) -> Array:
    """A plane through the colours at the margin, fitted again without those that it fits worst."""
    height, width = colours.shape[:2]
    down, across = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    places = np.stack((np.ones_like(down), down, across), axis=2)
    at_margin = np.maximum(np.abs(down), np.abs(across)) >= 1 - 2 * MARGIN
    known, seen = places[at_margin], colours[at_margin]
    misfit = np.linalg.norm(seen - np.median(seen, axis=0), axis=1)
    usual = misfit <= 2.5 * np.median(misfit)
    return np.asarray(places @ np.linalg.lstsq(known[usual], seen[usual], rcond=None)[0])


def _otsu(values: Array) -> float:
    """Otsu's threshold: the cut with the most variance between its two sides."""
    ordered = np.sort(values.ravel())
    below = np.arange(1, len(ordered))
    excess = np.cumsum(ordered - ordered.mean())[:-1]
    return float(ordered[np.argmax(excess**2 / (below * (len(ordered) - below)))])
