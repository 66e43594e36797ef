"""What the proposers of one paper share, and the ways in which they make a proposal."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.numbers import Number
from holdsup.audit.claims.units import distance
from holdsup.audit.proposal import Proposal, Reading
from holdsup.audit.proposers.arithmetic import Formula, computed, printed
from holdsup.audit.proposers.lookup.cues import Cues, Scorer
from holdsup.audit.proposers.lookup.glossary import Glossary
from holdsup.audit.proposers.lookup.ranking import Match, Ranking, nearest
from holdsup.audit.results.collection import Results
from holdsup.audit.results.index import ResultIndex
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.sources.addressing import Addresses
from holdsup.audit.sources.evaluation import Evaluator
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import MULTIPLES, SUMMARIES
from holdsup.audit.words import meaning_of

MOST_CANDIDATES = 3
_PERCENTILE = re.compile(r"\b[pP](10|25|50|75|90|95|99)\b|\b(5|10|25|50|75|90|95|99)th[ -]percentile")


@dataclass(eq=False)
class Workspace:
    results: Results
    glossary: Glossary
    scorer: Scorer
    addresses: Addresses
    #: What the evaluator knows of the paper.
    numbers: dict[tuple[str, int, int], tuple[float, float]]
    proposals: dict[NumberClaim, Proposal] = field(default_factory=dict)
    #: The number by which the paper first gives each result.
    shown: dict[Result, NumberClaim] = field(default_factory=dict)
    #: Without that, no spread is held to a t interval, for which scipy would have to be loaded.
    speaks_of_intervals: bool = True

    def note_what_is_shown(self) -> None:
        for claim, proposal in self.proposals.items():
            if proposal.source and not proposal.is_computed and not proposal.readings[0].summary:
                self.shown.setdefault(proposal.readings[0].result, claim)
        self.scorer.report(self.shown)

    @property
    def index(self) -> ResultIndex:
        return self.glossary.index

    @property
    def evaluator(self) -> Evaluator:
        return self.addresses.evaluator

    def rank(self, cues: Cues) -> Ranking:
        return Ranking(self.index, cues, self.scorer.scores(cues))

    def is_open(self, claim: NumberClaim) -> bool:
        """Nothing that has its value has been proposed for it."""
        known = self.proposals[claim]
        is_refuted = (
            known.readings and not known.is_computed and not claim.number.admits(known.readings[0].value)
        )
        return known.firmness is Firmness.WEAK or bool(is_refuted and not claim.number.bound)

    def printed(self, number: Number) -> str:
        """The source of a number of the paper, for setting the paper against itself."""
        place = number.location
        self.numbers[place.file, place.line, place.column] = number.value, number.slack
        return printed(number)

    def source_of(self, reading: Reading) -> str:
        source = self.addresses.of(reading.result, reading.summary)
        return f"abs({source})" if source and reading.scale < 0 else source

    def propose(self, reading: Reading, firmness: Firmness) -> Proposal:
        if source := self.source_of(reading):
            return Proposal(source, firmness, readings=(reading,), is_by_value=firmness is Firmness.LIKELY)
        return Proposal(reason=f"no source singles out {reading.result}", code="no-source")

    def computed(
        self, claim: NumberClaim, formula: Formula, operands: Sequence[NumberClaim], firmness: Firmness
    ) -> Proposal:
        return computed(claim, formula, operands, firmness, self.proposals, self.evaluator)

    def refute(self, claim: NumberClaim, expected: Reading, instead: Result | None = None) -> Proposal:
        """The result that the number must be, and is not."""
        firmness = Firmness.LIKELY if is_a_slip(claim, expected) else Firmness.FIRM
        return replace(self.propose(expected, firmness), instead=instead, is_by_value=False)

    def doubt(self, claim: NumberClaim, match: Match, expected: Reading | None = None) -> Proposal:
        """No source, and the results that come nearest."""
        candidates = tuple(dict.fromkeys([*match.readings[: MOST_CANDIDATES - 1], *filter(None, [expected])]))
        if not self.results.files:
            return Proposal(reason="no result files were found", code="no-results")
        if match.readings:
            reason = f"{match.readings[0].result} has this value, but the words do not point to it"
            return Proposal(reason=reason, code="not-named", candidates=candidates)
        return Proposal(reason="no logged value was found for it", code="no-match", candidates=candidates)

    def bound(
        self, claim: NumberClaim, ranking: Ranking, is_named: Callable[[Result], bool] | None = None
    ) -> Proposal:
        """A bound is on the one result, or on all the results, that its words fit best."""
        senses = ranking.cues.senses
        named = [
            r
            for r in ranking.best(30)
            if self.glossary.share_said(r.measure, senses, 0.7) >= 0.5 and not r.is_configured
        ]
        best = [
            r for r in named if ranking.score(r) > ranking.score(named[0]) - 1 and r.over is not Over.LEVELS
        ]
        if not best or sum(map(ranking.share, best)) < 0.5:
            return Proposal(reason="the words do not say which result it bounds", code="not-named")
        readings, number = [nearest(claim, result) for result in best], claim.number
        keeps = [
            (r.value <= number.range[1]) if number.bound == "below" else (r.value >= number.range[0])
            for r in readings
        ]
        tightest = min(readings, key=lambda reading: distance(reading.value, number.value))
        if all(keeps):
            return self.propose(tightest, Firmness.LIKELY)
        if not any(keeps) and is_named and is_named(tightest.result) and sum(map(ranking.share, best)) > 0.75:
            return self.propose(tightest, Firmness.FIRM)
        return Proposal(
            reason="it holds for only some of the results that it may bound",
            code="not-named",
            candidates=(tightest,),
        )


def is_a_slip(claim: NumberClaim, expected: Reading) -> bool:
    """Only the last digit is off, by one, which may come of rounding."""
    return claim.number.is_decimal and abs(expected.value - claim.number.value) < 1.6 * claim.number.step


def summaries_asked(words: str, claim: NumberClaim | None) -> list[str]:
    """The summaries other than the mean that these words name."""
    asked = sorted({SUMMARIES[token] for token in meaning_of(words) if token in SUMMARIES})
    asked += sorted({f"p{short or spelt}" for short, spelt in _PERCENTILE.findall(words)}) + ["psd"] * (
        "sd" in asked
    )
    number = claim.number if claim else None
    if number and claim and ((abs(number.value) >= 1000 and number.digits > 3) or claim.unit in MULTIPLES):
        asked.append("sum")  # Sales and counts are added up without a word to say so.
    if number and not number.is_decimal and not number.unit and number.digits > 1:
        asked += ["count", "sum"]
    return list(dict.fromkeys(asked))
