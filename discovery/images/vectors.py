"""Turn every picture into numbers, a batch at a time, and none twice."""

from collections.abc import Callable, Sequence

import numpy as np

from holdsup.core.study.table import Array
from holdsup.discovery.images.cache import Cache
from holdsup.discovery.images.gallery import Picture

#: A vector for each picture of a batch, or None where there is none to be had.
Compute = Callable[[Sequence[Picture]], Sequence[Array | None]]


def vectors_of(
    pictures: Sequence[Picture | None],
    compute: Compute,
    *,
    recipe: str,
    width: int,
    batch: int,
    progress: Callable[[str], None],
) -> Array:
    """A row for each picture, NaN where it gave nothing.

    Batches follow the contents' hashes. So a picture's neighbours, and which pictures are left when the money
    runs out, have nothing to do with its row.
    """
    cache, distinct = Cache(recipe), {picture.digest: picture for picture in pictures if picture}
    known = cache.recall(distinct)
    waiting = [distinct[digest] for digest in sorted(distinct.keys() - known.keys())]
    for start in range(0, len(waiting), batch):
        progress(f"{start:,} of {len(waiting):,}")
        some = waiting[start : start + batch]
        made = {p.digest: v for p, v in zip(some, compute(some), strict=True) if v is not None}
        cache.keep(made)
        known |= made
    nothing = np.full(width, np.nan)
    return np.array(
        [known.get(picture.digest, nothing) if picture else nothing for picture in pictures], "f4"
    )
