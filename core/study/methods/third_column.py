"""Tests of two columns in the light of others."""

import numpy as np

from holdsup.core.study.hypothesis import Hypothesis
from holdsup.core.study.inference import Contrast
from holdsup.core.study.methods.method import Frozen, link, values_of
from holdsup.core.study.scores import basis, ranks, tamed
from holdsup.core.study.structure.describing import listed
from holdsup.core.study.table import Sample


def stratified(h: Hypothesis, training: Sample) -> Frozen:
    """y goes with x among rows that are alike in `by`."""
    by = h.by
    assert by

    def contrasts(sample: Sample) -> list[Contrast]:
        plain = Contrast(ranks(values_of(h.x[0], sample)), ranks(values_of(h.y, sample)), sample)
        return [plain.adjusted(basis(sample.table[by.column]))]

    positive, negative = (f"among rows alike in {by.column}, {words}" for words in link(h, training))
    return Frozen(contrasts, positive, negative)


def adjusted(h: Hypothesis, training: Sample) -> Frozen:
    """y goes with x when all the `controls` are held fixed at once."""

    def contrasts(sample: Sample) -> list[Contrast]:
        plain = Contrast(ranks(values_of(h.x[0], sample)), ranks(values_of(h.y, sample)), sample)
        return [plain.adjusted(np.column_stack([basis(sample.table[term.column]) for term in h.controls]))]

    fixed = listed([term.column for term in h.controls])
    positive, negative = (f"with {fixed} held fixed, {words}" for words in link(h, training))
    return Frozen(contrasts, positive, negative)


def interaction(h: Hypothesis, _: Sample) -> Frozen:
    """The slope of y on x is higher (sign 1) or lower (sign -1) in a level of `by`, or as it rises."""
    by = h.by
    assert by

    def contrasts(sample: Sample) -> list[Contrast]:
        x, y, moderator = (tamed(values_of(term, sample)) for term in (h.x[0], h.y, by))
        # The main effects may curve, since a curve in x looks like an interaction with what x goes with.
        main = [x, moderator, x**2, moderator**2, *(basis(sample.table[t.column]) for t in (h.x[0], by))]
        return [Contrast(x * moderator, y, sample).adjusted(np.column_stack(main))]

    x, y = (f"'{term}'" if term.level else str(term) for term in (h.x[0], h.y))
    where = f"where {by}" if by.level else f"the higher {by} is"
    positive, negative = (
        f"the link of {y} with {x} is more {way} {where}" for way in ("positive", "negative")
    )
    return Frozen(contrasts, positive, negative)
