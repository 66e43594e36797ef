"""The paper claims more seeds than were run.

Example: "means over five seeds", where each reported value is the mean of three.

The count is compared with the repeats behind the tables' values: the table's own if it is in a caption.
Where the logs hold only summaries, it is unchecked.

Remedy: run the missing seeds, or give the true count.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.claims.numbers import Number
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.proposal import Proposal
from holdsup.audit.report import Claim, Finding, Verdict
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import NUMBER_WORDS
from holdsup.checks.grouping import finding_on

NAME = "seed-count"
MODE = "experiments never run"
_COUNT = re.compile(
    rf"(?P<over>(?:over|across|from|of) )?(?<![\w./-])(?P<count>\d{{1,3}}|{'|'.join(NUMBER_WORDS)})[ -]"
    r"(?:(?:random|different|independent|training|distinct) )*(?P<noun>seeds?|runs|trials|repetitions"
    r"|replicates)\b",
    re.IGNORECASE,
)


def check(case: Case) -> Iterator[Claim | Finding]:
    wrong = []
    everywhere = {count for sentence in case.sentences for count in _counts(sentence)}
    for sentence in case.sentences:
        for match in _COUNT.finditer(sentence.text.string) if sentence.reports_own_work else ():
            is_about_seeds = match["noun"].lower().startswith("seed")
            if is_about_seeds or (
                match["over"] and re.search("mean|averag", sentence.text.string, re.IGNORECASE)
            ):
                claim = _judge(case, sentence, match, everywhere)
                wrong += [claim] * (claim.verdict is Verdict.CONTRADICTED)
                if (
                    claim.source
                    or claim.location not in case.claims
                    or not case.claims[claim.location].source
                ):
                    yield claim  # Where the logs cannot tell, the code's number of seeds stands.
    if wrong:
        yield finding_on(NAME, wrong)


def _value(count: str) -> int:
    return NUMBER_WORDS.get(count.lower()) or int(count if count.isdecimal() else 0)


def _counts(sentence: Sentence) -> set[int]:
    found = _COUNT.finditer(sentence.text.string)
    return {_value(match["count"]) for match in found if match["noun"].lower().startswith("seed")}


def _judge(case: Case, sentence: Sentence, match: re.Match[str], everywhere: set[int]) -> Claim:
    text = sentence.text.cut(*match.span("count"))
    claimed = _value(text.string)
    own = [table for table in case.tables if sentence.text.string in table.grid.caption]
    numbers = [cell for table in own for cell in table.values.values()] or case.numbers
    results = [b.results[0] for b in numbers if b.is_one_result and b.number.digits > 1]
    repeats = {result: _repeats(case, result) for result in results}
    known = {repeated: len(repeated.samples) for repeated in repeats.values() if repeated}
    source = next((repeated for repeated, count in known.items() if count == claimed), None)
    is_covered = (
        2 * len(results) > sum(b.kind == "number" for b in numbers) if own else not _was_run(case, claimed)
    )
    is_short = known and max(known.values()) < claimed and 2 * sum(map(bool, repeats.values())) > len(repeats)
    # A paper that also gives the logged count has experiments of several sizes, and this may be another.
    is_of_another = not everywhere.isdisjoint(known.values()) and not (own and match["over"])
    if (
        not source
        and is_short
        and not any(repeated.over is Over.ROWS for repeated in known)
        and is_covered
        and not is_of_another
        and not re.search(r"\btotal\b|\bonly\b", sentence.text.string)
    ):
        source = max(known, key=known.__getitem__)
    proposal = Proposal(reason="the logs do not show how many seeds these values have", code="no-match")
    if source and (counted := case.checked.workspace.addresses.of(source, "count")):
        proposal = Proposal(counted, Firmness.FIRM)
    claim = case.verified("setting", Number(text, 0, len(text.string), claimed, 1.0), proposal)
    most = f"the paper says {text} {match['noun']}, but no reported value has more; {claim.reason}"
    return replace(claim, reason=most) if claim.is_faulted else claim


def _was_run(case: Case, seeds: int) -> bool:
    """Some experiment had that many, and a sentence outside a caption may be speaking of it."""
    return any(len(result.samples) == seeds and result.over is Over.REPEATS for result in case.results.values)


def _repeats(case: Case, result: Result) -> Result | None:
    """The mean over the value's repeats; or the value itself, where it is that of a lone seed."""
    repeated = case.index.repeated(result)
    return (
        repeated
        if repeated and repeated.over is not Over.LEVELS
        else result
        if len(result.samples) == 1
        else None
    )
