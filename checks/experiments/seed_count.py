"""The paper claims more seeds than were run.

Example: "means over five seeds", where each reported value is the mean of three.

The count is compared with the repeats behind the tables' values: the table's own if it is in a caption.
Where the logs hold only summaries, it is unchecked.

Remedy: run the missing seeds, or give the true count.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.results.facts import Derivation, Fact
from holdsup.audit.vocabulary import NUMBER_WORDS

NAME = "seed-count"
MODE = "experiments never run"
_COUNT = re.compile(
    rf"(?P<over>(?:over|across|from|of) )?(?<![\w.-])(?P<count>\d{{1,3}}|{'|'.join(NUMBER_WORDS)})[ -]"
    r"(?:(?:random|different|independent|training|distinct) )*(?P<noun>seeds?|runs|trials|repetitions"
    r"|replicates)\b",
    re.IGNORECASE,
)


def check(case: Case) -> Iterator[Claim | Finding]:
    wrong = []
    for sentence in case.sentences:
        for match in _COUNT.finditer(sentence.text.string) if sentence.reports_own_work else ():
            is_about_seeds = match["noun"].lower().startswith("seed")
            if is_about_seeds or (
                match["over"] and re.search("mean|averag", sentence.text.string, re.IGNORECASE)
            ):
                claim = _judge(case, sentence, match)
                wrong += [claim] * (claim.verdict is Verdict.CONTRADICTED)
                yield claim
    if wrong:
        related = tuple(Related(claim.location, claim.reason) for claim in wrong[1:])
        yield Finding(NAME, Severity.ERROR, wrong[0].reason, wrong[0].location, related, wrong[0].evidence)


def _judge(case: Case, sentence: Sentence, match: re.Match[str]) -> Claim:
    text = sentence.text.cut(*match.span("count"))
    claimed = NUMBER_WORDS.get(text.string.lower()) or int(text.string if text.string.isdecimal() else 0)
    own = [table for table in case.tables if sentence.text.string in table.grid.caption]
    bindings = [cell for table in own for cell in table.values.values()] or case.bindings
    facts = [b.facts[0] for b in bindings if b.agrees and b.kind == "number" and b.number.digits > 1]
    counts = {fact: _count(case, fact) for fact in facts}
    known = {fact: count for fact, count in counts.items() if count}
    verdict, reason, source = Verdict.UNCHECKED, "the logs do not show how many seeds these values have", None
    if source := next((fact for fact, count in known.items() if count == claimed), None):
        verdict, reason = Verdict.SUPPORTED, f"{source.place} has {claimed} repeats"
    elif (
        known
        and max(known.values()) < claimed
        and 2 * len(known) > len(counts)
        and (
            2 * len(facts) > sum(b.kind == "number" for b in bindings) if own else not _was_run(case, claimed)
        )
        and not re.search(r"\btotal\b|\bonly\b", sentence.text.string)
    ):
        source = max(known, key=known.__getitem__)
        verdict = Verdict.CONTRADICTED
        reason = (
            f"the paper says {text} {match['noun']}, but no reported value has more than {known[source]}, "
            f"such as {source.place}"
        )
    return Claim("setting", text.string, text.location, verdict, reason, source.evidence if source else ())


def _was_run(case: Case, seeds: int) -> bool:
    """Some experiment had that many, and a sentence outside a caption may be speaking of it."""
    return any(
        len(fact.parts) == seeds and fact.parts[0].replicate for fact in case.results.facts if fact.parts
    )


def _count(case: Case, fact: Fact) -> int:
    """How many repeats were logged for the value; 0 if the logs do not say."""
    is_of_repeats = fact.derivation in (Derivation.LOGGED, Derivation.MEAN) or any(
        p.replicate for p in fact.parts
    )
    return len(case.catalogue.repeats_of(fact)) if is_of_repeats else 0
