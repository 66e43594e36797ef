"""Propose a test statistic, a correlation or a paired difference that is computed from the logged rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.proposal import Proposal, Reading
from holdsup.audit.proposers.lookup.cues import Cues
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.results.tables import Result
from holdsup.audit.sources.language import SourceError
from holdsup.audit.verifier import Firmness

MOST_SAMPLES = 6
_SYMBOL = re.compile(
    r"(?<![\w^])(?P<symbol>[tprρd]|rho)(?:[ -]value)?(?:\([\d., ]+\))?\s?(?:[=≈]|of|is|was)\s?$"
)
_PAIRED_MEAN = re.compile(r"\b(?:mean|average) (?:\w+ )?paired difference", re.IGNORECASE)
#: For each symbol, its forms, each with the words that settle that it is the one meant.
_FORMS = {
    "t": {"paired_t({}, {})": "(?<!un)paired", "welch_t({}, {})": "welch", "student_t({}, {})": "student"},
    "p": {
        "paired_p({}, {})": r"(?<!un)paired t",
        "welch_p({}, {})": "welch",
        "student_p({}, {})": "student",
        "pearson_p({}, {})": "pearson",
    },
    "d": {"cohens_d({}, {})": "pooled", "paired_d({}, {})": r"d_z"},
    "r": {"pearson({}, {})": "pearson"},
    "ρ": {"spearman({}, {})": "spearman"},
    "paired": {"mean({} - {})": "paired"},
}
#: These change a test in ways that the rows do not show.
_ADJUSTED = re.compile(
    r"one[- ](?:sided|tailed)|correct|adjust|partial|log|exclud|control|bootstrap|\bzero|\brank",
    re.IGNORECASE,
)


def propose_statistics(claims: Sequence[NumberClaim], work: Workspace) -> None:
    """For the numbers of one sentence that no stored value explains."""
    for claim in claims:
        mention, known = claim.mention, work.proposals.get(claim, Proposal())
        if (
            not mention
            or known.firmness is not Firmness.WEAK
            or not claim.number.is_decimal
            or mention.why_not_own
        ):
            continue
        string = mention.sentence.text.string
        symbol = _SYMBOL.search(string, 0, claim.number.start)
        kind = (
            symbol["symbol"].replace("rho", "ρ")
            if symbol
            else "paired"
            if _PAIRED_MEAN.search(string)
            else ""
        )
        if kind and not claim.number.bound and (proposal := _from_rows(claim, string, _FORMS[kind], work)):
            work.proposals[claim] = proposal


def _from_rows(claim: NumberClaim, sentence: str, forms: dict[str, str], work: Workspace) -> Proposal | None:
    named = [form for form, words in forms.items() if re.search(words, sentence, re.IGNORECASE)]
    pairs = list(_named_pairs(sentence, work))
    refuting = None
    for a, b in pairs[:3]:
        rows = [work.addresses.rows(result) for result in (a, b)]
        for form in (named or forms) if all(rows) else ():
            for first, second in (rows, rows[::-1]):
                try:
                    value = work.evaluator.evaluate(source := form.format(first, second)).single.number
                except SourceError:
                    break
                proposal = Proposal(
                    source, Firmness.FIRM, readings=(Reading(a), Reading(b)), is_computed=True
                )
                if claim.number.admits(value) and claim.number.digits > 1:
                    return proposal
                refuting = refuting or (proposal if value * claim.number.value > 0 else None)
    are_rows = not any(part.summary for pair in pairs for result in pair for part in result.parts)
    is_settled = len(pairs) == len(named) == 1 and are_rows and not _ADJUSTED.search(sentence)
    return refuting if is_settled else None


def _named_pairs(sentence: str, work: Workspace) -> Iterator[tuple[Result, Result]]:
    """Two samples that differ in one name, where the sentence spells out both."""
    senses = work.glossary.senses_in(sentence)
    ranking = work.rank(Cues(senses, wants_a_mean=True))
    sampled = [
        r for r in ranking.best(200) if r.summary == "mean" and len(r.samples) > 2 and not r.is_configured
    ]
    pairs = []
    for a, b in combinations(sampled[:MOST_SAMPLES], 2):
        apart = set(a.names) ^ set(b.names)
        said = (work.glossary.share_said(name, senses) for name in (*apart, a.measure))
        if len(apart) == 2 and min(said) == 1:
            pairs.append((ranking.score(a) + ranking.score(b), a, b))
    yield from (
        (a, b) for score, a, b in sorted(pairs, key=lambda p: -p[0]) if score > max(p[0] for p in pairs) - 2
    )
