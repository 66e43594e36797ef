"""Numbers given for one model come from several runs, each time the better.

Example: "our model gains 12% on A and 4% on B", where the first is from run 4 and the second from run 3.
On B, run 4 is worse than the baseline.

No single run achieved what is reported.

Remedy: report one run throughout, or say which run each number comes from.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.proposers.comparisons.duels import polarity
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.results.tables import Result

NAME = "spliced-runs"
MODE = "selective reporting"


@dataclass(frozen=True, slots=True)
class _Splice:
    item: Checked
    own: Result
    #: What the run behind the neighbouring numbers has in its place.
    other: Result

    @property
    def reason(self) -> str:
        return (
            f"{self.item.number} comes from {self.own} ({self.own.value:.4g}); "
            "the run behind the numbers "
            f"beside it has {self.other.value:.4g} in {self.other}"
        )


def check(case: Case) -> Iterator[Claim | Finding]:
    in_tables = []
    for table in case.tables:
        lines: dict[object, list[Checked]] = defaultdict(list)
        for entry, cell in table.values.items():
            if cell.is_one_result and not entry.is_aside:
                lines[entry.column, entry.row.block].append(cell)
                lines[entry.row].append(cell)
        in_tables += list(
            {s.item: s for line in lines.values() for s in _against_the_majority(case, line)}.values()
        )
    if in_tables and (first := in_tables[0].item.entry):
        place = first.row.label_text or first.number.text
        related = tuple(Related(splice.item.number.location, splice.reason) for splice in in_tables)
        yield Finding(
            NAME, Severity.WARNING, in_tables[0].reason, place.location, related, in_tables[0].other.evidence
        )
    yield from _in_prose(case)


def _in_prose(case: Case) -> Iterator[Claim | Finding]:
    tabled = {result for table in case.tables for cell in table.values.values() for result in cell.results}
    passages: dict[object, list[Checked]] = defaultdict(list)
    for item in case.prose:
        if item.agrees and item.kind == "derived" and item.mention and len(item.results) == 2:
            passages[item.mention.sentence.passage].append(item)
    splices = [
        splice
        for first, *later in passages.values()
        for item in later
        if not set(item.results) <= tabled and (splice := _against_the_first(case, item, first))
    ]
    for splice in splices:
        yield replace(splice.item.claim, verdict=Verdict.UNSUPPORTED, reason=splice.reason)
    if splices:
        related = tuple(Related(splice.item.number.location, splice.reason) for splice in splices[1:])
        yield Finding(
            NAME,
            Severity.WARNING,
            splices[0].reason,
            splices[0].item.number.location,
            related,
            splices[0].other.evidence,
        )


def _against_the_majority(case: Case, cells: Sequence[Checked]) -> Iterator[_Splice]:
    counts = Counter(name for cell in cells for name in cell.results[0].names)
    for cell in cells:
        own = cell.results[0]
        for peer in cell.proposal.peers:
            mine, theirs = set(own.names) - set(peer.names), set(peer.names) - set(own.names)
            is_outvoted = min((counts[name] for name in theirs), default=0) > max(
                (counts[name] for name in mine), default=0
            )
            if is_outvoted and min(counts[name] for name in theirs) > 1 and _is_better(case, cell, own, peer):
                yield _Splice(cell, own, peer)


def _against_the_first(case: Case, item: Checked, first: Checked) -> _Splice | None:
    """Both are changes against one reference run, but of different runs that the text does not tell apart."""
    said = case.glossary.senses_in(item.mention.sentence.text.string if item.mention else "")
    for own, reference in (item.results, item.results[::-1]):
        run, reference_run = set(own.names) - set(reference.names), set(reference.names) - set(own.names)
        for leader, leader_reference in (first.results, first.results[::-1]):
            leading_run = set(leader.names) - set(leader_reference.names)
            if (
                reference_run == set(leader_reference.names) - set(leader.names)
                and leading_run != run
                and not any(case.glossary.share_said(name, said) >= 0.5 for name in run)
                and own.names != leader.names
            ):
                wanted = set(own.names) - run | leading_run
                peer = next(
                    (p for *_, p in case.index.siblings(own) if set(p.names) == wanted and p is not leader),
                    None,
                )
                if peer and _is_better(case, item, own, peer):
                    return _Splice(item, own, peer)
    return None


def _is_better(case: Case, item: Checked, own: Result, other: Result) -> bool:
    labels = item.entry.column.labels if item.entry else (own.measure,)
    is_distinct = item.kind == "derived" or not item.number.admits(
        (item.expected or 0) * other.value / (own.value or 1)
    )
    return (
        is_distinct and polarity(item, labels, case.options.config.directions) * (own.value - other.value) > 0
    )
