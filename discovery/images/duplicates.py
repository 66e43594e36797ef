"""Find the pictures that show the same scene: copies that were resized, saved again or exposed otherwise."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from holdsup.core.study.table import Array
from holdsup.discovery.images.gallery import Picture

GRID = 16
SKETCH_WIDTH = 3 * 2 * GRID * (GRID - 1)
#: The cosine of two sketches from which they are of one scene.
ALIKE = 0.93
ROWS_AT_ONCE = 500


def sketch(image: Image.Image) -> Array:
    """The edges of a coarse copy. Its plain colours would make all pictures with a bright sky alike."""
    coarse = np.asarray(image.resize((GRID, GRID), Image.Resampling.BILINEAR), np.float32)
    slopes = (np.diff(coarse, axis=axis) for axis in (0, 1))
    edges = np.concatenate([(slope - slope.mean(axis=(0, 1))).ravel() for slope in slopes])
    length = np.linalg.norm(edges)
    return np.asarray(edges / length if length > 1 else edges * 0)


def scenes_of(pictures: Sequence[Picture | None], sketches: Array) -> Array:
    """A number for each row, shared by the rows of one scene."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first: dict[object, int] = {}
    same_file = [first.setdefault(p.digest if p else row, row) for row, p in enumerate(pictures)]
    pairs = [np.column_stack((np.arange(len(pictures)), same_file))]
    rows = np.array(list(first.values()))
    distinct = np.nan_to_num(sketches[rows])
    for start in range(0, len(rows), ROWS_AT_ONCE):
        likeness = distinct[start : start + ROWS_AT_ONCE] @ distinct[start:].T
        pairs.append(rows[start + np.argwhere(likeness >= ALIKE)])
    ends = np.concatenate(pairs).T
    links = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(len(pictures),) * 2)
    return np.asarray(connected_components(links, directed=False)[1], float)
