"""Take each number of a paper from its proposers to the verifier."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from holdsup.audit.checked import Checked, CheckedTable
from holdsup.audit.claims.inventory import Inventory, NumberClaim, take_inventory
from holdsup.audit.folder import Folder
from holdsup.audit.options import Config
from holdsup.audit.paper.document import Paper
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.lookup.cues import Scorer
from holdsup.audit.proposers.lookup.glossary import Glossary
from holdsup.audit.proposers.numbers import propose_numbers
from holdsup.audit.proposers.settings.numbers import SettingProposer
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.report import Candidate, NotChecked, Verdict
from holdsup.audit.results.aliases import find_aliases
from holdsup.audit.results.collection import Results, read_results
from holdsup.audit.results.declared import with_names
from holdsup.audit.results.index import ResultIndex
from holdsup.audit.sources.addressing import Addresses
from holdsup.audit.sources.evaluation import Evaluator
from holdsup.audit.sources.selection import Selector
from holdsup.audit.verifier import Firmness, unsourced, verify_number
from holdsup.core.errors import surviving

_INTERVAL = re.compile(r"\bCIs?\b|interval")

#: Sources from the author or a reviewer. It is shown what holdsup found, and says what to verify instead.
Given = Callable[[Inventory, Mapping[NumberClaim, Checked]], Mapping[NumberClaim, Proposal]]


@dataclass(frozen=True, slots=True, eq=False)
class CheckedPaper:
    inventory: Inventory
    workspace: Workspace
    settings: SettingProposer
    #: Every number that is a claim, in the inventory's order.
    numbers: tuple[Checked, ...]
    tables: tuple[CheckedTable, ...]
    not_checked: tuple[NotChecked, ...]


@dataclass(frozen=True, eq=False)
class PackageEvidence:
    """What the papers of one package are checked against."""

    results: Results
    index: ResultIndex
    selector: Selector
    aliases: Mapping[str, Sequence[str]]
    directions: Mapping[str, int]
    not_checked: tuple[NotChecked, ...]
    #: A paper that is audited with its sources and without them is read only once.
    proposed: dict[Paper, tuple[Inventory, Workspace, list[NotChecked]]] = field(default_factory=dict)


def gather_evidence(
    folder: Folder, elsewhere: Sequence[Path], papers: Iterable[Paper], config: Config
) -> PackageEvidence:
    results = read_results(folder, elsewhere)
    index = ResultIndex(results.values)
    aliases, unknown = with_names(find_aliases(folder, index.by_name), index.by_name, config)
    # A notebook is both a paper and a log.
    own = frozenset(source.name for paper in papers for source in paper.sources) - set(results.files)
    return PackageEvidence(
        results, index, Selector(results, own), aliases, config.directions, (*results.not_checked, *unknown)
    )


def proposed(paper: Paper, evidence: PackageEvidence) -> tuple[Inventory, Workspace, list[NotChecked]]:
    """Its numbers, holdsup's own sources for them, and what could not be read."""
    if paper in evidence.proposed:
        return evidence.proposed[paper]
    lost: list[NotChecked] = []

    def guard(doing: str) -> AbstractContextManager[None]:
        return surviving(lambda cause: lost.append(NotChecked(paper.file, f"{doing} stopped on {cause}")))

    inventory, glossary = take_inventory(paper, guard), Glossary(evidence.index, evidence.aliases)
    printed = {
        (n.location.file, n.location.line, n.location.column): (n.value, n.slack)
        for n in (c.number for c in inventory.numbers)
    }
    work = Workspace(
        evidence.results,
        glossary,
        Scorer(glossary, [sentence.text.string for sentence in inventory.sentences]),
        Addresses(Evaluator(evidence.selector, printed)),
        printed,
    )
    work.speaks_of_intervals = any(_INTERVAL.search(source.text) for source in paper.sources)
    propose_numbers(inventory, work, guard)
    with guard("reading the settings"):
        SettingProposer(work).propose(inventory)
    return evidence.proposed.setdefault(paper, (inventory, work, lost))


def check_paper(paper: Paper, evidence: PackageEvidence, given: Iterable[Given] = ()) -> CheckedPaper:
    inventory, work, lost = proposed(paper, evidence)
    checked = {
        claim: verified(claim, work.proposals.get(claim, Proposal()), work) for claim in inventory.numbers
    }
    for sources in given:
        checked |= {
            claim: verified(claim, proposal, work) for claim, proposal in sources(inventory, checked).items()
        }
    numbers = {claim: item for claim, item in _with_causes(checked).items() if _is_a_claim(item)}
    tables = tuple(
        CheckedTable(grid, {c.entry: checked[c] for c in claims if c.entry}, evidence.directions)
        for grid, claims in inventory.by_grid.items()
    )
    return CheckedPaper(inventory, work, SettingProposer(work), tuple(numbers.values()), tables, tuple(lost))


def verified(claim: NumberClaim, proposal: Proposal, work: Workspace) -> Checked:
    if proposal.source:
        # Only holdsup's own proposers may set the paper against itself.
        evaluator = work.evaluator if proposal.basis == "found" else Evaluator(work.evaluator.selector)
        verification = verify_number(
            claim.number,
            claim.unit,
            proposal.source,
            proposal.firmness,
            evaluator,
            is_size=claim.is_size,
            is_setting=proposal.is_setting,
        )
        if proposal.is_by_value and verification.verdict is Verdict.UNSUPPORTED:
            return verified(claim, replace(proposal, firmness=Firmness.WEAK), work)
    else:
        verification = unsourced(
            proposal.reason or "no logged value was found for it",
            proposal.code or "no-match",
            proposal.firmness,
        )
    is_open = verification.verdict is Verdict.UNCHECKED and not claim.why_no_result
    sources = ((work.source_of(reading), reading) for reading in proposal.candidates if is_open)
    return Checked(
        claim, proposal, verification, tuple(Candidate(source, r.stored) for source, r in sources if source)
    )


def _is_a_claim(item: Checked) -> bool:
    return (
        item.verdict is not Verdict.UNCHECKED
        or item.proposal.basis != "found"
        or not item.stated.why_no_result
    )


def _with_causes(checked: dict[NumberClaim, Checked]) -> dict[NumberClaim, Checked]:
    """A wrong number that repeats another, or is computed from it, is part of that one's finding."""
    first: dict[tuple[str, float], Checked] = {}
    for claim, item in sorted(checked.items(), key=lambda pair: pair[1].proposal.is_computed):
        if item.is_wrong:
            earlier = first.setdefault((item.proposal.source or str(id(item)), claim.number.value), item)
            causes = (checked[other] for other in (*item.proposal.rests_on, claim.owner) if other)
            cause = (
                earlier if earlier is not item else next((other for other in causes if other.is_wrong), None)
            )
            checked[claim] = replace(item, cause=cause) if cause else item
    return checked
