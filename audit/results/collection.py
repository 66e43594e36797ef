"""Gather the results of a package into tables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from holdsup.audit.folder import Damage, Folder
from holdsup.audit.report import Location, NotChecked
from holdsup.audit.results.choice import choose_readers, is_bookkeeping
from holdsup.audit.results.documents import Document, escape
from holdsup.audit.results.naming import Place
from holdsup.audit.results.repeats import with_run_means
from holdsup.audit.results.runs import RunSummary, place_runs
from holdsup.audit.results.store import MOST_KEPT, Store
from holdsup.audit.results.tables import Failure, Result, ResultTable
from holdsup.audit.results.tabulating import MOST_IN_A_FILE, Tabulator
from holdsup.audit.vocabulary import METRICS
from holdsup.audit.words import meaning_of
from holdsup.core.errors import DamagedFileError

MOST_RESULTS = 150_000
#: In bytes, each counted as its format's cost.
MOST_SEARCHED = MOST_KEPT
#: With more characters of prose than this for each number, JSON or YAML is a plan or a review.
MOST_PROSE = 150
_EVALUATIONS = meaning_of("eval evaluation metrics benchmark")
#: Reviews have scores too, and an agent's records have costs and times.
_MEASURES = METRICS - meaning_of("score cost time")


@dataclass(frozen=True, eq=False)
class Results:
    store: Store
    files: tuple[str, ...]
    #: Every stored value, and the summaries that stand for repeats, rows and curves.
    values: tuple[Result, ...]
    failures: tuple[Failure, ...]
    damage: tuple[Damage, ...]
    not_checked: tuple[NotChecked, ...]
    #: Some values were not searched, for a limit, so nothing can be said to be in no log.
    is_cut_short: bool
    #: Plans and reviews, which are saved like results and repeat the paper's own words.
    not_evidence: frozenset[str]

    @cached_property
    def tables(self) -> tuple[ResultTable, ...]:
        """Files are of one shape if they have one name in several folders, or the same fields in one."""
        folders: dict[str, set[PurePosixPath]] = defaultdict(set)
        fields: dict[str, set[str]] = defaultdict(set)
        for result in self.values:
            fields[result.file].update(result.names[-1:])
        for file in fields:
            folders[_shape(file)].add(PurePosixPath(file).parent)
        shapes = {
            file: _shape(file)
            if len(folders[_shape(file)]) > 1
            else (file.rpartition("/")[0], frozenset(names))
            for file, names in fields.items()
        }
        tables: dict[tuple[object, tuple[str, ...]], list[Result]] = defaultdict(list)
        for result in self.values:
            tables[shapes[result.file], result.place.dimensions].append(result)
        return tuple(ResultTable(dimensions, tuple(results)) for (_, dimensions), results in tables.items())


def _shape(file: str) -> str:
    return re.sub(r"\d+", "", file.rpartition("/")[2])


def read_results(folder: Folder, elsewhere: Sequence[Path] = ()) -> Results:
    further = [path for top in elsewhere for path in folder.walk(top)]
    paths = {path.resolve() if further else path: path for path in (*folder.files, *further)}
    by_name = {folder.name_of(path): path for path in paths.values()}
    readers, skipped = choose_readers(by_name)
    store = Store(folder, by_name, readers)
    searched, unsearched = _within_the_limit(store)
    documents = [store.document(name) for name in searched]
    runs = {run: RunSummary.of(document.file, run) for document in documents for run in document.runs}
    places = place_runs(runs.values())
    kept: dict[str, list[Result]] = {}
    failures, not_evidence, count = list[Failure](), set(), 0
    for position, document in enumerate(documents):
        # Each file may take several times its share of what is left, as most take far less.
        share = 20 * (MOST_RESULTS - count) // (len(documents) - position + 19)
        table = Tabulator(room=min(MOST_IN_A_FILE, share))
        try:
            for run in document.runs:
                place = places[runs[run]]
                if run.failure:
                    failures.append(Failure((*place.names, *place.hints), document.file, run.failure))
                table.walk(run.data, _under(place, run.key))
        except DamagedFileError as error:
            store.problems[document.file] = error
        failures += table.failures
        unsearched += [document.file] * (table.is_full or table.has_too_many_keys)
        if _holds_results(table, document, store):
            kept[document.file] = table.results
            count += len(table.results)
        elif table.results:
            not_evidence.add(document.file)
    problems = sorted(store.problems.items())
    damaged = [(name, error) for name, error in problems if isinstance(error, DamagedFileError)]
    unread = (
        NotChecked(name, str(e), e.is_remark) for name, e in problems if not isinstance(e, DamagedFileError)
    )
    return Results(
        store=store,
        files=tuple(sorted(kept)),
        values=tuple(with_run_means([result for name in sorted(kept) for result in kept[name]])),
        failures=tuple(sorted(failures, key=lambda failure: failure.file)),
        damage=tuple(Damage(Location(n, e.line, e.column, e.line, e.column + 1), str(e)) for n, e in damaged),
        not_checked=(*skipped, *_links_out(folder), *unread, *_past_the_limit(unsearched)),
        is_cut_short=bool(unsearched),
        not_evidence=frozenset(not_evidence),
    )


def _under(place: Place, key: str) -> Place:
    return place._replace(pointer=f"/{escape(key)}", field=f"/{escape(key)}") if key else place


def _within_the_limit(store: Store) -> tuple[list[str], list[str]]:
    """Small files come first: summaries are small, and a paper reports summaries."""
    costs = {name: store.size(name) * reader.cost for name, reader in store.readers.items()}
    ordered, spent = sorted(costs, key=lambda name: (costs[name], name)), 0
    for position, name in enumerate(ordered):
        spent += costs[name]
        if spent > MOST_SEARCHED:
            return ordered[:position], ordered[position:]
    return ordered, []


def _past_the_limit(files: list[str]) -> Iterator[NotChecked]:
    if files:
        others = f", like {len(files) - 1} more" * (len(files) > 1)
        reason = f"it is past the limit on what is searched{others}; a declared source still reads it whole"
        yield NotChecked(min(files), reason)


def _links_out(folder: Folder) -> Iterator[NotChecked]:
    for name in map(folder.name_of, sorted(folder.links_out)):
        if not is_bookkeeping(name):
            yield NotChecked(name, "it is a link out of the package; name it with --results")


def _holds_results(table: Tabulator, document: Document, store: Store) -> bool:
    reader = store.readers[document.file]
    if not table.results or not reader.may_be_prose or table.has_outcomes:
        return bool(table.results)
    if not table.prose:
        return True
    measured = [result for result in table.results if not result.value.is_integer()]
    if table.prose <= MOST_PROSE * (
        len(table.results) / 10 + 10 * sum(len(r.samples) or 1 for r in measured)
    ):
        return True
    # A model's answers are often saved in the file that scores them.
    is_an_evaluation = bool(meaning_of(document.file) & _EVALUATIONS) or "result" in document.file.lower()
    return is_an_evaluation and any(result.has_word(_MEASURES) for result in measured)
