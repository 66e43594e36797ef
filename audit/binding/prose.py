"""Bind every number of a sentence, each in the light of the others."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from holdsup.audit.binding.changes import Change, against_operands, from_operands
from holdsup.audit.binding.levels import Level
from holdsup.audit.binding.lexicon import Lexicon
from holdsup.audit.binding.outcome import Binding, Outcome
from holdsup.audit.binding.pairs import shown_pairs
from holdsup.audit.binding.scope import Scope, SentenceScope
from holdsup.audit.binding.settings import bind_setting
from holdsup.audit.binding.shown import Shown
from holdsup.audit.binding.spreads import KINDS, bind_interval, bind_spread
from holdsup.audit.claims.mentions import Contrast, Mention, Role, find_contrasts
from holdsup.audit.vocabulary import CHANGES
from holdsup.audit.words import meaning_of


class ProseBinder:
    def __init__(self, lexicon: Lexicon, shown: Shown) -> None:
        self._lexicon, self._catalogue, self._shown = lexicon, lexicon.catalogue, shown
        self._pairs = shown_pairs(shown, self._catalogue)

    def bind(self, mentions: Sequence[Mention]) -> dict[Mention, Binding]:
        """The mentions are those of one sentence."""
        around = SentenceScope(mentions[0].sentence, mentions, self._lexicon, self._shown)
        contrasts = find_contrasts(list(mentions))
        openers = {contrast.first for contrast in contrasts}
        scopes = {
            mention: Scope(mention, around, opens_a_contrast=mention in openers) for mention in mentions
        }
        levels = {m: Level(scopes[m], self._catalogue, self._shown) for m in mentions if m.role is Role.LEVEL}
        bound: dict[Mention, Binding] = {}
        for contrast in contrasts:
            bound = self._contrast(levels[contrast.first], levels[contrast.second]) | bound
        for mention, level in levels.items():
            if mention not in bound:
                found = level.acceptable()
                bound[mention] = level.agree(found[0]) if found else level.disagree()
        operands = [bound[mention] for mention in levels]
        for mention in mentions:
            if mention.role is Role.SETTING:
                bound[mention] = bind_setting(scopes[mention], self._lexicon)
            elif mention.role is Role.CHANGE:
                bound[mention] = self._change(scopes[mention], operands, contrasts)
            elif (
                not bound[mention].agrees
                and not bound[mention].cause
                and mention.may_be_a_change
                and not any(mention in (c.first, c.second) for c in contrasts)
            ):
                others = [operand for operand in operands if operand.mention is not mention]
                bound[mention] = self._explain(scopes[mention], others, contrasts) or bound[mention]
        return {mention: _tempered(bound[mention], mention) for mention in mentions}

    def spreads(self, centre: Binding) -> list[Binding]:
        mention = centre.mention
        if mention and mention.spread:
            return [bind_spread(mention.spread, centre, KINDS[:2], self._catalogue)]
        return (
            bind_interval(mention.interval, centre, self._catalogue) if mention and mention.interval else []
        )

    def _contrast(self, first: Level, second: Level) -> dict[Mention, Binding]:
        """Two values set against each other measure one thing, and one side may go unnamed."""
        facts = self._catalogue.facts
        sides = (first, second)
        runs = [
            {
                n
                for c in side.candidates
                for n in facts[c.match.position].names
                if n != facts[c.match.position].metric
            }
            for side in sides
        ]
        options = product(first.acceptable(runs[1]), second.acceptable(runs[0]))
        alike = [
            (a, b) for a, b in options if self._are_comparable(first, a.match.position, b.match.position)
        ]
        if alike:
            a, b = min(
                alike,
                key=lambda pair: (
                    len({*facts[pair[0].match.position].names} ^ {*facts[pair[1].match.position].names}) > 2
                ),
            )
            return {first.scope.mention: first.agree(a), second.scope.mention: second.agree(b)}
        # Otherwise the side whose measure the sentence names is right, and says what the other should be.
        found = [side.acceptable(runs[1 - n]) for n, side in enumerate(sides)]
        named = [
            (side.scope.names_the_measure[c[0].match.position], side.scope.scores[c[0].match.position])
            if c
            else (-1, 0)
            for side, c in zip(sides, found, strict=True)
        ]
        if not any(found):
            return {side.scope.mention: side.disagree() for side in sides}
        if all(found) and abs(named[0][1] - named[1][1]) < 0.3 and named[0][0] == named[1][0]:
            return {side.scope.mention: side.agree(c[0]) for side, c in zip(sides, found, strict=True)}
        right = named.index(max(named))
        anchor, wrong = found[right][0], sides[1 - right]
        return {
            sides[right].scope.mention: sides[right].agree(anchor),
            wrong.scope.mention: wrong.disagree(anchor.match.position, facts[anchor.match.position].names),
        }

    def _are_comparable(self, level: Level, a: int, b: int) -> bool:
        first, second = self._catalogue.facts[a], self._catalogue.facts[b]
        is_alike = first.metric == second.metric or self._catalogue.measure_alike(first.metric, second.metric)
        return a != b and (
            is_alike or all(level.scope.names_the_measure[position] >= 1 for position in (a, b))
        )

    def _explain(
        self, scope: Scope, operands: Sequence[Binding], contrasts: Sequence[Contrast]
    ) -> Binding | None:
        return (
            from_operands(scope, operands, contrasts)
            or Change(scope, self._catalogue, self._shown, self._pairs).explain()
        )

    def _change(self, scope: Scope, operands: Sequence[Binding], contrasts: Sequence[Contrast]) -> Binding:
        if found := from_operands(scope, operands, contrasts):
            return found
        change = Change(scope, self._catalogue, self._shown, self._pairs)
        explained, logged = change.explain(), self._logged_change(scope)
        if best := next((b for b in (explained, logged) if b and b.agrees), explained or logged):
            return best
        if beside := _contrast_beside(scope.mention, contrasts):
            a, b = (next(o for o in operands if o.mention is side) for side in (beside.first, beside.second))
            return against_operands(scope, a, b)
        return change.refute()

    def _logged_change(self, scope: Scope) -> Binding | None:
        """The run may have logged the change itself, with either sign; or the number may be a plain value."""
        mention = scope.mention
        for value in (mention.number.value, -mention.number.value):
            level = Level(scope, self._catalogue, self._shown, replace(mention.number, value=value))
            for candidate in level.acceptable():
                fact = self._catalogue.facts[candidate.match.position]
                if meaning_of(" ".join(fact.names[-2:])) & CHANGES or (
                    value == mention.number.value and mention.number.digits > 2
                ):
                    return replace(level.agree(candidate), number=mention.number, kind="derived")
        return None


def _contrast_beside(mention: Mention, contrasts: Sequence[Contrast]) -> Contrast | None:
    """The contrast that a change spells out: "3% (from 0.9 to 0.87)", "from 0.9 to 0.87, a 3% drop"."""
    string = mention.sentence.text.string
    for contrast in contrasts:
        is_before = mention.stop <= contrast.first.number.start
        between = (
            string[mention.stop : contrast.first.number.start]
            if is_before
            else string[contrast.second.stop : mention.number.start]
        )
        is_joined = not any(word in between for word in (" and ", " while ", " with ", " but ", ";", " vs"))
        if (
            len(between) < 70
            and is_joined
            and not any(f"{d}." in between or f"{d}%" in between for d in range(10))
        ):
            return contrast
    return None


def _tempered(binding: Binding, mention: Mention) -> Binding:
    """Some numbers can be confirmed but not refuted: bounds, round figures, hopes and other papers' results."""
    number = mention.number
    if number.bound in ("above", "below") and mention.role is not Role.SETTING:
        return Binding(
            number, Outcome.UNKNOWN, "it gives a bound, not a value", binding.kind, mention=mention
        )
    if not binding.is_wrong or binding.cause:
        return binding
    if not mention.sentence.reports_own_work:
        reason = "it may be a hope, an example or another paper's figure"
    elif (
        number.is_approximate
        or (number.digits < 2 and number.bound != "up to")
        or (number.digits < 3 and not number.is_decimal and mention.role is Role.LEVEL)
    ):
        reason = "it is too round to tell which value it stands for"
    else:
        return binding
    return Binding(number, Outcome.UNKNOWN, reason, binding.kind, mention=mention)
