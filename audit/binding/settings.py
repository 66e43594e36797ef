"""Confirm a stated setting where a run logged it. One that differs may be another run's, so is left."""

import math

import numpy as np

from holdsup.audit.binding.lexicon import Lexicon
from holdsup.audit.binding.matching import Comparer
from holdsup.audit.binding.outcome import Binding, Outcome
from holdsup.audit.binding.scope import Scope
from holdsup.audit.vocabulary import MULTIPLES


def bind_setting(scope: Scope, lexicon: Lexicon) -> Binding:
    mention, catalogue = scope.mention, lexicon.catalogue
    number = mention.number
    fits = [lexicon.fit(item, metric_only=True) for item in lexicon.hear(mention.name)]
    named = np.sum(fits, axis=0) if fits else np.zeros(len(catalogue))
    scores = np.where(named > 0, scope.scores + 2 * named, -np.inf)
    for match in Comparer(catalogue, number, number.unit, "").matches(scores, 3):
        fact = catalogue.facts[match.position]
        is_exact = math.isclose(match.value, number.value) or (
            number.unit in MULTIPLES and number.rounds_from(match.value)
        )
        if named[match.position] and is_exact and not fact.spread:
            reason = f"{fact.place} is {number.show(match.value)}"
            return Binding(number, Outcome.AGREES, reason, "setting", (fact,), match.value, mention=mention)
    return Binding(number, Outcome.UNKNOWN, "no result file records this setting", "setting", mention=mention)
