"""Two values set against each other measure one thing, and one side may go unnamed."""

from itertools import product

from holdsup.audit.binding.levels import Candidate, Level
from holdsup.audit.binding.outcome import Binding
from holdsup.audit.binding.pairs import sibling_pairs
from holdsup.audit.binding.scope import SENTENCE, Scope
from holdsup.audit.binding.shown import Shown
from holdsup.audit.claims.mentions import Mention
from holdsup.audit.results.facts import Derivation

Pair = tuple[Candidate, Candidate]


def bind_contrast(first: Level, second: Level, shown: Shown) -> dict[Mention, Binding]:
    if pair := _matching_pair(first, second, shown):
        return {first.scope.mention: first.agree(pair[0]), second.scope.mention: second.agree(pair[1])}
    # Otherwise the side that the words fit better is right, and says what the other should be.
    sides = ((first, first.likeliest(second.keys)), (second, second.likeliest(first.keys)))
    fits = [_fit(side.scope, found, shown) for side, found in sides]
    if fits[0] == fits[1]:
        return {
            side.scope.mention: side.agree(found[0]) if found else side.disagree() for side, found in sides
        }
    (right, found), (wrong, _) = sides if fits[0] > fits[1] else sides[::-1]
    anchor = found[0].match.position
    return {
        right.scope.mention: right.agree(found[0]),
        wrong.scope.mention: wrong.disagree(anchor, [first.scope.lexicon.catalogue.keys[anchor]]),
    }


def _fit(scope: Scope, found: list[Candidate], shown: Shown) -> tuple[float, bool, int]:
    if not found:
        return -1, False, 0
    position = found[0].match.position
    return scope.names_the_measure[position], shown.mask[position], round(scope.scores[position] * 2)


def _matching_pair(first: Level, second: Level, shown: Shown) -> Pair | None:
    def are_siblings(pair: Pair) -> bool:
        beside = sibling_pairs([pair[0].match.position], first.scope.lexicon.catalogue)
        return any(sibling == pair[1].match.position for _, sibling in beside)

    accepted = product(first.acceptable(second.keys), second.acceptable(first.keys))
    alike = [pair for pair in accepted if _are_comparable(pair, (first.scope, second.scope), shown)]
    if alike:
        return next(filter(are_siblings, alike), alike[0])
    # Two values that luck could explain one by one are no accident as one measure of two runs.
    if first.scope.mention.number.digits + second.scope.mention.number.digits > 4:
        unopposed = product(first.unopposed(second.keys), second.unopposed(first.keys))
        return next(filter(are_siblings, unopposed), None)
    return None


def _are_comparable(pair: Pair, scopes: tuple[Scope, Scope], shown: Shown) -> bool:
    scope = scopes[0]
    catalogue, positions = scope.lexicon.catalogue, [candidate.match.position for candidate in pair]
    a, b = (catalogue.facts[position] for position in positions)
    if a.metric != b.metric and _strays_from_the_tables(positions, scopes, shown):
        return False
    is_alike = a.metric == b.metric or catalogue.measure_alike(a.metric, b.metric)
    is_of_one_kind = (a.derivation is Derivation.POOLED) == (b.derivation is Derivation.POOLED)
    return (
        a is not b
        and (is_of_one_kind or all(shown.mask[positions]))
        and (is_alike or all(scope.names_the_measure[positions] >= SENTENCE))
    )


def _strays_from_the_tables(positions: list[int], scopes: tuple[Scope, Scope], shown: Shown) -> bool:
    """One value is a tabled measure that the sentence names. The other is of another run and measure."""
    catalogue = scopes[0].lexicon.catalogue
    if any(sibling == positions[1] for _, _, sibling in catalogue.siblings(positions[0])):
        return False
    metrics = [catalogue.facts[position].metric for position in positions]
    if scopes[0].is_a_starting_point and shown.mask[positions[0]] and not catalogue.measure_alike(*metrics):
        return True
    closeness = [scope.mentions(metric) for scope, metric in zip(scopes, metrics, strict=True)]
    named = closeness.index(max(closeness))
    return min(closeness) < max(closeness) >= SENTENCE and bool(shown.mask[positions[named]])
