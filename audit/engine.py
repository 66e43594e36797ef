"""Read a package, bind its claims, apply the rules, and assemble the report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from holdsup.audit.assembly import assemble_report
from holdsup.audit.binding.catalogue import Catalogue
from holdsup.audit.case import Case, build_case
from holdsup.audit.folder import Folder
from holdsup.audit.options import Options
from holdsup.audit.paper.search import find_paper, named_papers, read_paper
from holdsup.audit.provenance.since import gating_only_new
from holdsup.audit.report import Claim, Finding, Location, NotChecked, Report
from holdsup.audit.results.collection import read_results
from holdsup.core.errors import HoldsupError, surviving


class Rule(Protocol):
    """A module of `holdsup.checks`. Its docstring is its manual page."""

    NAME: str

    def check(self, case: Case) -> Iterable[Claim | Finding | NotChecked]:
        """Findings, claims, and what it could not check. A claim replaces an earlier one at its place."""


def run_audit(path: Path, rules: Sequence[Rule], options: Options) -> Report:
    if not path.exists():
        raise HoldsupError(f"no such folder: {path}")
    root, papers = (
        (path.parent, options.papers or (Path(path.name),)) if path.is_file() else (path, options.papers)
    )
    paths, passed_over = named_papers(root, papers), list[Path]()
    elsewhere = [_results_path(root, place) for place in options.results]
    folder = Folder(root, [*elsewhere, *(paper.parent for paper in paths)])
    if not paths:
        found, passed_over = find_paper(folder)
        paths = [found]
    documents = [read_paper(folder, paper) for paper in paths]
    logged = read_results(folder, elsewhere)
    catalogue = Catalogue(logged.facts)
    claims: dict[Location, Claim] = {}
    findings: dict[Finding, None] = {}
    skipped: dict[NotChecked, None] = {}
    for paper in documents:
        case = build_case(folder, options, paper, logged, catalogue)
        skipped |= dict.fromkeys(case.not_checked)
        claims |= {binding.number.location: binding.claim for binding in case.bindings}
        for item in (item for rule in rules for item in _apply(rule, case)):
            if isinstance(item, Claim):
                claims[item.location] = item
            elif isinstance(item, NotChecked):
                skipped[item] = None
            else:
                findings[item] = None
    not_checked = (
        *(
            NotChecked(folder.name_of(other), "it looks like a paper too; name it with --paper")
            for other in passed_over
        ),
        *(item for paper in documents for item in paper.not_checked),
        *logged.not_checked,
        *skipped,
    )
    names = tuple(paper.file for paper in documents)
    report = assemble_report(folder, names, logged.files, claims, findings, not_checked)
    if options.since is None:
        return report
    outside = tuple(place for place in elsewhere if not Folder(root).holds(place))
    as_then = replace(options, papers=tuple(map(Path, names)), results=outside, rerun=None, since=None)
    return gating_only_new(report, root, options.since, lambda then: run_audit(then, rules, as_then))


def _apply(rule: Rule, case: Case) -> list[Claim | Finding | NotChecked]:
    """A fault in one rule must not cost the findings of the others."""
    items: list[Claim | Finding | NotChecked] = []
    with surviving(
        lambda cause: items.append(NotChecked(case.paper.file, f"{rule.NAME} stopped on {cause}"))
    ):
        items.extend(rule.check(case))
    return items


def _results_path(root: Path, place: Path) -> Path:
    for candidate in (place, root / place):
        if candidate.exists():
            return candidate
    raise HoldsupError(f"no such results folder: {place}")
