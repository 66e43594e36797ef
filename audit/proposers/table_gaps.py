"""Find the rows of a table that no run produced."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from holdsup.audit.claims.grid import Grid, Line
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.proposers.lookup import Match
from holdsup.audit.proposers.proposal import Proposal
from holdsup.audit.proposers.table_assignment import Assignment
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import COMPUTED, DECORATION, METRICS
from holdsup.audit.words import meaning_of


def rows_with_no_run(
    grid: Grid, assignment: Assignment, matches: Mapping[NumberClaim, Match], work: Workspace
) -> Iterator[tuple[NumberClaim, Proposal]]:
    """No result has the row's name or its values, in columns where the results explain the other rows."""
    rows: dict[Line, dict[Line, NumberClaim]] = defaultdict(dict)
    for (row, column), claim in assignment.cells.items():
        if claim.entry and not claim.entry.is_setting and not claim.entry.is_aside:
            rows[row][column] = claim

    def is_logged(claim: NumberClaim) -> bool:
        reading = assignment.readings.get(claim)
        return bool(reading and (assignment.predict(claim) or matches[claim].is_beyond_luck))

    logged = {row: {column for column, c in own.items() if is_logged(c)} for row, own in rows.items()}
    filled = Counter(column for columns in logged.values() for column in columns)
    real = {row for row, own in rows.items() if 2 * len(logged[row]) > len(own)}
    for row, own in rows.items() if 3 * len(real) >= 2 * len(rows) or len(real) > 2 else ():
        usual = [column for column in filled if filled[column] >= max(2, 0.6 * len(real - {row}))]
        cells = [own[column] for column in usual if column in own]
        telling = [claim for claim in cells if claim.number.is_decimal and claim.number.digits > 1]
        found = [claim for claim in telling if claim in assignment.readings]
        proposals = [work.proposals[claim] for claim in telling]
        is_explained = any(p.firmness is Firmness.FIRM or p.is_computed for p in proposals)
        is_whole = len(cells) == len(usual) and sum(claim.number.digits for claim in telling) > 2
        is_apart = 2 * len(found) < len(telling) and not any(map(assignment.predict, found))
        if is_whole and is_apart and not is_explained and _must_have_run(row, grid, work):
            reason = f'no run produced the row "{row.name}" of {grid.table.name}'
            yield from ((c, Proposal(firmness=Firmness.FIRM, reason=reason, code="no-run")) for c in telling)


def _must_have_run(row: Line, grid: Grid, work: Workspace) -> bool:
    words = row.words - DECORATION
    is_a_measure = grid.lists_measures or words & METRICS or meaning_of(row.name) & COMPUTED
    is_excused = row.cites or row.is_given or row.is_a_role or work.results.is_cut_short
    is_a_level = all(len(token) < 3 or token[0].isdigit() for token in words)
    return not (is_a_measure or is_excused or is_a_level or _names_a_run(row, work))


def _names_a_run(row: Line, work: Workspace) -> bool:
    """Then it may have been computed from that run's results in a way that the audit does not know."""
    heard = [each.senses for each in work.glossary.hear(" ".join(row.labels[-1:])) if not each.word.is_number]
    names = [work.glossary.names_with(senses) for senses in heard]
    shared = Counter(name for own in names for name in own)
    return 3 * max(shared.values(), default=0) >= 2 * len(heard)
