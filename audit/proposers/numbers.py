"""The order in which numbers get their sources: tables first, since they teach the paper's names."""

from collections import defaultdict

from holdsup.audit.claims.inventory import Guard, Inventory, NumberClaim
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.lookup.ranking import Ranking
from holdsup.audit.proposers.prose.changes import ChangeProposer
from holdsup.audit.proposers.prose.extents import propose_ranges
from holdsup.audit.proposers.prose.restatements import propose_restatements
from holdsup.audit.proposers.prose.statistics import propose_statistics
from holdsup.audit.proposers.prose.values import ProseProposer
from holdsup.audit.proposers.spreads import propose_spreads
from holdsup.audit.proposers.tables.cells import TableProposer
from holdsup.audit.proposers.workspace import Workspace


def propose_numbers(inventory: Inventory, work: Workspace, guard: Guard) -> None:
    work.proposals.update(dict.fromkeys(inventory.numbers, Proposal()))
    tables = {grid: TableProposer(grid, claims, work) for grid, claims in inventory.by_grid.items()}
    aliases: dict[str, list[str]] = defaultdict(list)
    for grid, table in tables.items():
        with guard(f"reading {grid.table.name}"):
            table.assign()
            table.propose()
            for name, label in table.aliases():
                aliases[name].append(label)
    work.glossary.learn(aliases)
    work.scorer.forget_words()
    prose = ProseProposer(inventory, work)

    def rank(claim: NumberClaim) -> Ranking:
        return tables[claim.grid].rank(claim, with_neighbours=True) if claim.grid else prose.rank(claim)

    with guard("reading the text"):
        prose.propose()
    with guard("reading the spreads"):
        propose_spreads([claim for claim in inventory.numbers if claim.owner], rank, work)
    work.note_what_is_shown()
    changes, earlier = ChangeProposer(prose, work), list[NumberClaim]()
    for sentence, claims in inventory.by_sentence.items():
        with guard(f"reading line {sentence.text.cut(0, 1).location.line}"):
            propose_statistics(claims, work)
            propose_ranges(claims, work)
            changes.propose(
                claims, [c for c in earlier if c.mention and c.mention.sentence.passage is sentence.passage]
            )
        earlier = claims
    with guard("setting the text against the tables"):
        propose_restatements(inventory, work)
