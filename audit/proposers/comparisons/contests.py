"""Find the table cells that a comparison speaks of, and see who wins."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from holdsup.audit.checked import CheckedTable
from holdsup.audit.claims.comparisons import Comparison, find_comparisons
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.proposers.comparisons.duels import Duel, contends, find_duels, is_baseline, own_labels
from holdsup.audit.report import Claim, Verdict
from holdsup.audit.vocabulary import COSTS, DECORATION, IMPLIED_MEASURES, METRICS
from holdsup.audit.words import meaning_of, numbered_tokens

_EVERYONE = re.compile(
    r"\s*(?:(?:all|every|both|the|other|of|two|three|four|five|competing|existing|compared|evaluated) )*"
    r"(?:baselines|alternatives?|competitors?|others|methods?|models|approaches)\b",
    re.IGNORECASE,
)
_THE_BASELINE = re.compile(
    r"\s*(?:the|a|our) (?:[\w-]+ ){0,3}baseline\b|\s*(?:the )?(?:baseline|control)\b", re.IGNORECASE
)
_OURSELVES = re.compile(r"\b(?:we|our|ours|proposed)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Contest:
    """A comparison, read as one contender's duels in one table."""

    comparison: Comparison
    table: CheckedTable
    duels: tuple[Duel, ...]
    #: The sentence names both sides and the measure.
    is_explicit: bool
    names_the_measure: bool
    #: The sentence does not say whose result it is, and the paper's own method was assumed.
    is_assumed: bool

    def outcome(self, duel: Duel) -> int:
        """1 if the duel goes as claimed, -1 if it goes the other way, 0 if tied or not known."""
        return (
            0
            if duel.is_tied
            else self.comparison.direction.sign(duel.polarity) * (1 if duel.lead > 0 else -1)
        )

    @property
    def holds(self) -> bool:
        return all(self.outcome(duel) > 0 for duel in self.duels)

    @property
    def counterexample(self) -> Duel | None:
        """A duel that refutes the claim. With no measure named, a condition must be lost on them all."""
        comparison = self.comparison
        conditions: dict[object, list[Duel]] = defaultdict(list)
        for duel in self.duels:
            is_every_measure = bool(
                re.search(r"\b(?:all|every) (?:\w+ )?(?:metric|measure)", comparison.clause)
            )
            setting = (
                duel.shared
                if is_every_measure
                else tuple(x for x in duel.shared if not _is_a_measure(x, duel))
            )
            conditions[duel.rival_label, setting].append(duel)
        lost = {
            key: duels for key, duels in conditions.items() if all(self.outcome(duel) < 0 for duel in duels)
        }
        if comparison.is_hedged or self.is_assumed or not lost:
            return None
        for rival in dict.fromkeys(duel.rival_label for duel in self.duels):
            against = [duel for duel in self.duels if duel.rival_label == rival]
            is_beaten = all(self.outcome(duel) < 0 for duel in against)
            speaks_of_all = (
                comparison.is_superlative
                or comparison.reference
                or len({d.rival_label for d in self.duels}) == 1
            )
            if is_beaten and speaks_of_all and (self.is_explicit or comparison.reference):
                return against[0]
            if (
                comparison.is_universal
                and speaks_of_all
                and (first := next((d[0] for d in lost.values() if d[0].rival_label == rival), None))
            ):
                return first
        return None

    def doubted(self, reason: str, duel: Duel) -> Claim:
        """For a rule that finds the gain real in the logs, and yet not shown."""
        cue, evidence = self.comparison.cue, (*duel.own.evidence[:6], *duel.rival.evidence[:6])
        return Claim("comparison", cue.string, cue.location, Verdict.UNSUPPORTED, reason, evidence)


def find_contests(
    sentences: Sequence[Sentence], tables: Sequence[CheckedTable], title: str
) -> dict[Comparison, list[Contest]]:
    """Every way to read each comparison. It has several when the sentence could mean several variants."""
    duels = {table: list(find_duels(table)) for table in tables}
    labels = {table: list(dict.fromkeys(duel.label for duel in duels[table])) for table in tables}
    fields = {
        table: {
            x: [d for d in duels[table] if d.label == x]
            for x in labels[table]
            if contends(x, duels[table], title)
        }
        for table in tables
    }
    return {
        comparison: [
            contest
            for table in tables
            for contest in _contests(comparison, table, labels[table], fields[table], title)
        ]
        for sentence in sentences
        for comparison in find_comparisons(sentence)
    }


def _contests(
    comparison: Comparison,
    table: CheckedTable,
    labels: list[str],
    field: Mapping[str, list[Duel]],
    title: str,
) -> Iterator[Contest]:
    """`field` has the duels of each label that competes."""
    named = _named(labels, comparison.subject.rpartition(" that ")[2])
    ours = own_labels(labels, title)
    is_assumed = not named and not _OURSELVES.search(comparison.subject) and not _is_subjectless(comparison)
    for label in [x for x in named if x in field] or [x for x in ours if x in field]:
        own = field[label]
        rival_labels = list(dict.fromkeys(duel.rival_label for duel in own))
        rivals = _named(rival_labels, comparison.reference)
        is_explicit = label in named and bool(rivals or comparison.is_superlative)
        if not rivals and (comparison.is_superlative or _EVERYONE.match(comparison.reference)):
            rivals = [
                rival for rival in rival_labels if not meaning_of(rival) & meaning_of(label) - DECORATION
            ]
        elif not rivals and (not comparison.reference or _THE_BASELINE.match(comparison.reference)):
            is_against_all = not comparison.reference and "our" in meaning_of(label)
            rivals = list(filter(is_baseline, rival_labels)) or rival_labels * is_against_all
        chosen, names_the_measure = _spoken_of(
            comparison, [duel for duel in own if duel.rival_label in rivals]
        )
        if chosen:
            yield Contest(
                comparison,
                table,
                tuple(chosen),
                is_explicit and names_the_measure,
                names_the_measure,
                is_assumed,
            )


def _is_subjectless(comparison: Comparison) -> bool:
    return (
        bool(re.search(r"\b(?:results?|experiments?|approach|method)\b", comparison.subject))
        or not comparison.subject.strip()
    )


@cache
def _words(label: str) -> frozenset[str]:
    bare = re.sub(r"\([^()]*\)|\^.*", "", label)
    return meaning_of(bare) - DECORATION or meaning_of(label) - {"our"}


def _named(labels: list[str], text: str) -> list[str]:
    """The labels that the text spells out, without those that a longer one contains."""
    said = meaning_of(text)
    # "SVM" is not named by "Fast-SVM".
    whole = meaning_of(re.sub(r"\w+-(?=[A-Z])\w+", " ", text))
    found = [
        x for x in labels if _words(x) and _words(x) <= (said if len(_words(x)) > 1 or "-" in x else whole)
    ]
    found = found or [
        label
        for label in labels
        if "our" in meaning_of(label)
        and any(t in said for t in _words(label) if len(t) > 2 and t.upper() in text)
    ]
    return [x for x in found if not any(meaning_of(x) & said < meaning_of(y) & said for y in found)]


def _measure_words(duel: Duel) -> frozenset[str]:
    names = (*duel.shared, *(result.measure for result in duel.own.results if duel.own.kind == "number"))
    return frozenset().union(*map(meaning_of, names)).union(*map(numbered_tokens, names))


def _is_a_measure(label: str, duel: Duel) -> bool:
    entry = duel.own.entry
    is_column = bool(
        entry
        and entry.column.labels[-1:] == (label,)
        and duel.own.results
        and meaning_of(label) & meaning_of(duel.own.results[0].measure)
    )
    return is_column or bool(meaning_of(label) & METRICS) or "↑" in label or "↓" in label


def _spoken_of(comparison: Comparison, duels: list[Duel]) -> tuple[list[Duel], bool]:
    """The duels whose measure and conditions the clause names best, and whether it names a measure."""
    measures = _measures_named(comparison, duels)
    if measures:
        duels = [duel for duel in duels if _measure_words(duel) & measures]
    else:
        is_about_merit = comparison.direction.is_about_merit and "terms of" not in comparison.clause
        duels = [duel for duel in duels if is_about_merit and not _measure_words(duel) & COSTS]
        # With no direction known, the claim is still listed, with the way to give one.
        duels = [duel for duel in duels if duel.polarity] or duels
    said = meaning_of(comparison.clause).union(numbered_tokens(comparison.clause)) - {"final"}
    heard = [
        frozenset(token for token in _measure_words(duel) & said if not token[0].isdigit()) for duel in duels
    ]
    kinds = set(heard)
    best = [
        duel for duel, words in zip(duels, heard, strict=True) if not any(words < other for other in kinds)
    ]
    return best, bool(measures)


def _measures_named(comparison: Comparison, duels: list[Duel]) -> frozenset[str]:
    """Words for a measure: the nearest to the cue."""
    if implied := IMPLIED_MEASURES.get(comparison.cue.string.lower()):
        return implied
    own = {
        words
        for duel in duels
        for label in duel.shared
        if _is_a_measure(label, duel) and (words := _words(label))
    }
    vague = {"score", "rate", "efficiency"} | ({"step"} if numbered_tokens(comparison.clause) else set())
    before = re.split(r"\b(?:with|and)\b", comparison.subject)[-1].split()
    for text in (
        " ".join(before[-1:]),
        re.split(r" (?:at|with) ", comparison.complement)[0],
        comparison.complement,
        " ".join(before[-4:]),
        comparison.reference * comparison.direction.is_about_merit,
    ):
        said = meaning_of(text)
        if found := (said & METRICS - vague) or frozenset().union(*(words for words in own if words <= said)):
            return found
    return frozenset()
