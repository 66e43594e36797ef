"""Read a package, check its claims, apply the rules, and assemble the report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from holdsup.audit.assembly import assemble_report
from holdsup.audit.case import Case
from holdsup.audit.checking import Given, PackageEvidence, check_paper, gather_evidence, proposed
from holdsup.audit.coverage import examined
from holdsup.audit.declared.attachment import attach
from holdsup.audit.declared.entries import SourcesFile, load_sources
from holdsup.audit.declared.places import Places
from holdsup.audit.declared.proposals import declaring
from holdsup.audit.folder import Folder
from holdsup.audit.gate.trust import removing_no_error, removing_no_fault, with_severities
from holdsup.audit.gate.waivers import inline_waivers
from holdsup.audit.marked_paper import blocks_of
from holdsup.audit.options import Options
from holdsup.audit.paper.document import Paper
from holdsup.audit.paper.search import find_papers, named_papers, read_paper
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.provenance.since import gating_only_new
from holdsup.audit.report import Claim, Coverage, Finding, Location, NotChecked, Report, Skipped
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
    sources, audit = load_sources(folder, options.sources), partial(_audit, folder, documents, rules, {})
    report = removing_no_fault(folder, options, partial(removing_no_error, folder, audit, sources))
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
        results=tuple(place for place in results_paths(root, options) if not Folder(root).holds(place)),
        config=replace(config, results=()),
        rerun=None,
        requires_sources=False,
        since=None,
    )
    return gating_only_new(
        report,
        root,
        options.since,
        lambda then, papers: run_audit(then, rules, replace(as_then, papers=papers)),
    )


def open_package(path: Path, options: Options) -> tuple[Folder, list[Paper], PackageEvidence]:
    """Its papers and their evidence, as an audit reads them."""
    folder, paths, _ = _open(path, options)
    papers = [read_paper(folder, paper) for paper in paths]
    return (
        folder,
        papers,
        gather_evidence(folder, results_paths(folder.root, options), papers, options.config),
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
    folder = Folder(root, [*results_paths(root, options), *(paper.parent for paper in named)], named)
    if named:
        return folder, named, ()
    search = find_papers(folder, also=configured)
    if hidden := [paper for paper in search.finished if paper not in (*folder.files, *configured)]:
        folder = Folder(root, folder.elsewhere, hidden)
    return folder, search.papers(), search.passed_over


def _audit(
    folder: Folder,
    documents: Sequence[Paper],
    rules: Sequence[Rule],
    gathered: dict[str, PackageEvidence],
    sources: SourcesFile | None,
    options: Options,
) -> Report:
    if (key := repr(options.config)) not in gathered:
        gathered.clear()
        gathered[key] = gather_evidence(
            folder, results_paths(folder.root, options), documents, options.config
        )
    evidence = gathered[key]
    claims: dict[Location, Claim] = {}
    findings: dict[Finding, None] = {}
    skipped, reviewed = dict.fromkeys(evidence.not_checked), Coverage()
    no_claims: list[Skipped] = []
    for paper in documents:
        inventory, work, _ = proposed(paper, evidence)
        declared = attach(sources, Places(inventory)) if sources else None
        own = [declaring(declared, work, is_trusted=options.trust_author)] if declared else []
        checked = check_paper(paper, evidence, (*own, *_given(paper, work, options)))
        case = Case(folder, options, paper, evidence.results, checked, declared)
        skipped |= dict.fromkeys((*paper.not_checked, *case.checked.not_checked))
        case.claims.update({number.number.location: number.claim for number in case.numbers})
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
        no_claims += case.checked.inventory.skipped(list(case.claims))
    names = tuple(paper.file for paper in documents)
    report = assemble_report(folder, names, evidence.results.files, claims, findings, tuple(skipped))
    return replace(report, review=reviewed, skipped=tuple(sorted(no_claims, key=lambda item: item.location)))


def _given(paper: Paper, work: Workspace, options: Options) -> Iterator[Given]:
    if options.review:
        from holdsup.audit.review.record import load_review
        from holdsup.audit.review.sources import settling

        yield settling(load_review(options.review), paper, work)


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


def results_paths(root: Path, options: Options) -> list[Path]:
    paths = []
    for place in (*options.results, *options.config.results):
        if not (place.exists() or (root / place).exists()):
            raise HoldsupError(f"no such results folder: {place}")
        paths.append(place if place.exists() else root / place)
    return paths
