"""Read a package, bind its claims, apply the rules, and assemble the report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from holdsup.audit.assembly import assemble_report
from holdsup.audit.binding.catalogue import Catalogue
from holdsup.audit.blocks import blocks_of
from holdsup.audit.case import Case, build_case
from holdsup.audit.claims.wanted import wanted_by
from holdsup.audit.coverage import examined
from holdsup.audit.folder import Folder
from holdsup.audit.gate.trust import removing_no_fault, with_severities
from holdsup.audit.gate.waivers import inline_waivers
from holdsup.audit.options import Options
from holdsup.audit.paper.document import Paper
from holdsup.audit.paper.search import find_papers, named_papers, read_paper
from holdsup.audit.provenance.since import gating_only_new
from holdsup.audit.report import Claim, Coverage, Finding, Location, NotChecked, Report
from holdsup.audit.results.collection import read_results
from holdsup.core.errors import HoldsupError, surviving
from holdsup.core.memory import collector_paused


class Rule(Protocol):
    """A module of `holdsup.checks`. Its docstring is its manual page."""

    NAME: str

    def check(self, case: Case) -> Iterable[Claim | Finding | NotChecked | Coverage]:
        """Findings, claims, and what it could not check. A claim replaces an earlier one at its place."""


@collector_paused()
def run_audit(path: Path, rules: Sequence[Rule], options: Options) -> Report:
    if not path.exists():
        raise HoldsupError(f"no such folder: {path}")
    root, config = path.parent if path.is_file() else path, options.config
    folder, paths, passed_over = _open(path, options)
    documents = [read_paper(folder, paper) for paper in paths]
    report = removing_no_fault(folder, options, partial(_audit, folder, documents, rules))
    report = replace(
        with_severities(report, options),
        not_checked=(*report.not_checked, *passed_over),
        waivers=tuple(inline_waivers(folder, report.papers)),
        examined=examined(folder, report.claims),
        blocks=blocks_of(folder, documents, report) if options.with_text else (),
    )
    if options.since is None:
        return report
    as_then = replace(
        options,
        results=tuple(place for place in _results_paths(root, options) if not Folder(root).holds(place)),
        config=replace(config, results=()),
        rerun=None,
        since=None,
    )
    return gating_only_new(
        report,
        root,
        options.since,
        lambda then, papers: run_audit(then, rules, replace(as_then, papers=papers)),
    )


def _open(path: Path, options: Options) -> tuple[Folder, list[Path], Sequence[NotChecked]]:
    """The package, the papers to audit, and the documents that were passed over."""
    root, config = path.parent if path.is_file() else path, options.config
    named = named_papers(root, options.papers or [path.name] * path.is_file())
    configured = [] if named else named_papers(root, config.papers)
    # What the package's own configuration names gives no leave to read beyond the package.
    if outside := [paper for paper in configured if not (config.is_imposed or Folder(root).holds(paper))]:
        raise HoldsupError(f"{config.file} names a paper outside the package: {outside[0]}")
    if options.trusts_config:
        named = named or configured
    folder = Folder(root, [*_results_paths(root, options), *(paper.parent for paper in named)], named)
    if named:
        return folder, named, ()
    search = find_papers(folder, also=configured)
    if hidden := [paper for paper in search.finished if paper not in (*folder.files, *configured)]:
        folder = Folder(root, folder.elsewhere, hidden)
    return folder, search.papers(), search.passed_over


def _audit(folder: Folder, documents: Sequence[Paper], rules: Sequence[Rule], options: Options) -> Report:
    config, elsewhere = options.config, _results_paths(folder.root, options)
    logged = read_results(folder, elsewhere, config, lambda: wanted_by(documents, config.names.values()))
    catalogue = Catalogue(logged.facts)
    claims: dict[Location, Claim] = {}
    findings: dict[Finding, None] = {}
    skipped, reviewed = dict.fromkeys(logged.not_checked), Coverage()
    for paper in documents:
        case = build_case(folder, options, paper, logged, catalogue)
        skipped |= dict.fromkeys((*paper.not_checked, *case.not_checked))
        case.claims.update({binding.number.location: binding.claim for binding in case.bindings})
        for item in (item for rule in rules for item in _apply(rule, case)):
            if isinstance(item, Claim):
                case.claims[item.location] = item
            elif isinstance(item, NotChecked):
                skipped[item] = None
            elif isinstance(item, Coverage):
                reviewed += item
            else:
                findings[item] = None
        claims |= case.claims
    names = tuple(paper.file for paper in documents)
    report = assemble_report(folder, names, logged.files, claims, findings, tuple(skipped))
    return replace(report, review=reviewed)


def _apply(rule: Rule, case: Case) -> list[Claim | Finding | NotChecked | Coverage]:
    """A fault in one rule must not cost the others."""
    config = case.options.config
    if case.options.trusts_config and config.severities.get(rule.NAME, "on") is None:
        return [NotChecked(rule.NAME, f"{config.file} switches this rule off")]
    items: list[Claim | Finding | NotChecked | Coverage] = []
    with surviving(
        lambda cause: items.append(NotChecked(case.paper.file, f"{rule.NAME} stopped on {cause}"))
    ):
        items.extend(rule.check(case))
    return items


def _results_paths(root: Path, options: Options) -> list[Path]:
    paths = []
    for place in (*options.results, *options.config.results):
        if not (place.exists() or (root / place).exists()):
            raise HoldsupError(f"no such results folder: {place}")
        paths.append(place if place.exists() else root / place)
    return paths
