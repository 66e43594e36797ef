"""Whole rows and columns that are wrong: those of another run, and those of none."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from holdsup.audit.claims.grid import Grid, Line
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.lookup.glossary import telling_tokens
from holdsup.audit.proposers.lookup.ranking import Match
from holdsup.audit.proposers.tables.assignment import Assignment
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import COMPUTED, DECORATION, METRICS
from holdsup.audit.words import meaning_of


def lines_of_another_run(assignment: Assignment, work: Workspace) -> Iterator[tuple[NumberClaim, Proposal]]:
    """A label spells out one run, and all the values under it are those of another."""
    under: dict[tuple[bool, str], list[NumberClaim]] = defaultdict(list)
    for (row, column), claim in assignment.cells.items():
        for key in (*((True, x) for x in row.labels), *((False, x) for x in column.labels)):
            under[key] += [claim] * (claim in assignment.readings and claim.number.digits > 1)
    used = {name for reading in assignment.readings.values() for name in reading.result.names}
    spare = [name for name, spellings in work.glossary.aliases.items() if spellings and name not in used][:50]
    named = {key: _levels_named(key[1], work) for key in under}
    for (is_row, label), claims in under.items():
        results = [assignment.readings[claim].result for claim in claims]
        if not claims or sum(c.number.digits for c in claims) < 3:
            continue
        if any(_covered(label, result.names + result.place.hints, work) > 0.5 for result in results):
            continue
        others = set().union(*(own for key, own in named.items() if key[0] == is_row and key[1] != label))
        shared = set.intersection(*(set(result.names) for result in results))
        rivals = [key[1] for key in under if key[0] == is_row and key[1] != label]
        levels = named[is_row, label]
        if any(
            _covered(rival, (n,), work) > 0.6
            for n in shared
            if work.glossary.aliases.get(n)
            for rival in rivals
        ):
            # Notes describe a run in their own words, so most of a label's are enough.
            levels = levels | {name for name in spare if _covered(label, (name,), work) > 0.6}
        for claim, result in zip(claims, results, strict=True) if levels else ():
            for was, level, sibling in work.index.siblings(result):
                is_settled = was in others or (
                    was in shared and (claims[1:] or work.glossary.aliases.get(level))
                )
                reading = assignment.readings[claim]._replace(result=sibling, summary="")
                if level in levels and is_settled and not claim.number.admits(reading.value):
                    yield claim, work.refute(claim, reading, result)


def _levels_named(label: str, work: Workspace) -> set[str]:
    """The names that have the label's words, and hardly any other."""
    words = meaning_of(label) - DECORATION or meaning_of(label)
    return {
        name
        for name in work.glossary.names_with(words)
        for n, spelling in enumerate(work.glossary.spellings(name))
        if words <= (own := meaning_of(spelling)) and len(own - DECORATION - words) <= (n > 0) * len(words)
    }


def _covered(label: str, names: tuple[str, ...], work: Workspace) -> float:
    """The share of the label's words that the names have."""
    tokens = {t for name in names for spelt in work.glossary.spellings(name) for t in telling_tokens(spelt)}
    heard = [each for each in work.glossary.hear(label) if each.word.token not in DECORATION]
    heard = heard or work.glossary.hear(label)
    return sum(bool(each.senses.keys() & tokens) for each in heard) / (len(heard) or 1)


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
    # An ablation sets the full model, which is logged, against variants that only this table has.
    is_an_ablation = len(real) == 1 and "ablation" in meaning_of(grid.caption) and len(filled) > 1
    is_logged_table = 3 * len(real) >= 2 * len(rows) or len(real) > 2 or is_an_ablation
    measures = [
        frozenset(assignment.readings[rows[row][c]].result.measure for c in logged[row]) for row in real
    ]
    if len(set(measures)) == len(measures) > 1 and all(len(own) == 1 for own in measures) and len(filled) > 1:
        return  # Each row is a measure, and one more may have been computed.
    least = 1 if is_an_ablation else 2
    for row, own in rows.items() if is_logged_table else ():
        usual = [column for column in filled if filled[column] >= max(least, 0.6 * len(real - {row}))]
        cells = [own[column] for column in usual if column in own]
        telling = [claim for claim in cells if claim.number.is_decimal and claim.number.digits > 1]
        found = [claim for claim in telling if claim in assignment.readings]
        is_explained = any((p := work.proposals[claim]).is_computed and p.firmness for claim in telling)
        is_whole = len(cells) == len(usual) and sum(claim.number.digits for claim in telling) > 2
        predicted = [
            c for c in found if (guess := assignment.predict(c)) and c.number.admits(guess.reading.value)
        ]
        is_apart = 2 * len(found) < len(telling) + (len(telling) > 3) and len(predicted) < 2
        is_apart = is_apart or (len(found) == len(telling) > 1 and _is_a_copy(found, assignment, work))
        if is_whole and is_apart and not is_explained and _must_have_run(row, grid, work):
            reason = f'no run produced the row "{row.name}" of {grid.table.name}'
            yield from ((c, Proposal(firmness=Firmness.FIRM, reason=reason, code="no-run")) for c in telling)


def _is_a_copy(cells: Sequence[NumberClaim], assignment: Assignment, work: Workspace) -> bool:
    """Its values are those of a row that is named for their run."""
    results = {assignment.readings[claim].result for claim in cells}
    owners = Counter(
        c.entry.row
        for c, r in assignment.readings.items()
        if c.entry and r.result in results and c not in cells
    )
    names = next(iter(results)).names
    return any(count == len(cells) and _covered(row.name, names, work) == 1 for row, count in owners.items())


def _must_have_run(row: Line, grid: Grid, work: Workspace) -> bool:
    words = row.words - DECORATION
    is_a_measure = grid.lists_measures or words & METRICS or meaning_of(row.name) & COMPUTED
    is_excused = row.cites or row.is_given or row.is_a_role or work.results.is_cut_short
    is_a_level = all(len(token) < 3 or token[0].isdigit() for token in words) and "=" not in row.name
    return not (is_a_measure or is_excused or is_a_level or _names_a_run(row, work))


def _names_a_run(row: Line, work: Workspace) -> bool:
    """Then it may have been computed from that run's results in a way that the audit does not know."""
    heard = [each.senses for each in work.glossary.hear(" ".join(row.labels[-1:])) if not each.word.is_number]
    names = [work.glossary.names_with(senses) for senses in heard]
    shared = Counter(name for own in names for name in own)
    return max(shared.values(), default=0) >= 0.7 * len(heard)
