"""Apply the rules about discoveries, and assemble the ordinary report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from holdsup.audit.assembly import assemble_report
from holdsup.audit.discoveries.rederiving import DiscoveryRun
from holdsup.audit.folder import Folder
from holdsup.audit.report import Claim, Finding, Location, NotChecked, Report, Verdict
from holdsup.core.study.hypothesis import Trial
from holdsup.core.study.journal import CLAIMS, DATA

Item = Claim | Finding | NotChecked


class RunRule(Protocol):
    NAME: str

    def check(self, run: DiscoveryRun) -> Iterable[Item]: ...


@dataclass(frozen=True, slots=True)
class Retest:
    """Another system's claims, after the held-out rows."""

    claims_file: str
    data_file: str
    trials: tuple[tuple[Trial, Location], ...]
    #: How many different sets of claims these rows have been asked about.
    opening: int
    warnings: tuple[str, ...]


class RetestRule(Protocol):
    NAME: str

    def review(self, retest: Retest) -> Iterable[Item]: ...


def audit_run(root: Path, rules: Sequence[RunRule]) -> Report:
    folder = Folder(root)
    run = DiscoveryRun(folder)
    items = [item for rule in rules for item in rule.check(run)]
    items += [
        NotChecked(name, "it is no part of the discovery run; audit a paper by naming it with --paper")
        for name in map(folder.name_of, folder.files)
        if name.endswith((".tex", ".md")) and name != "report.md"
    ]
    return _report(folder, CLAIMS, DATA, items)


def report_retest(folder: Folder, retest: Retest, rules: Sequence[RetestRule]) -> Report:
    items = [item for rule in rules for item in rule.review(retest)]
    items += [NotChecked(retest.data_file, warning, is_remark=True) for warning in retest.warnings]
    return _report(folder, retest.claims_file, retest.data_file, items)


def _report(folder: Folder, claims_file: str, data_file: str, items: Sequence[Item]) -> Report:
    # Where two rules judge one claim, a contradiction stands.
    judged = sorted(
        (i for i in items if isinstance(i, Claim)), key=lambda c: c.verdict is Verdict.CONTRADICTED
    )
    claims = {claim.location: claim for claim in judged}
    findings = [item for item in items if isinstance(item, Finding)]
    skipped = tuple(item for item in items if isinstance(item, NotChecked))
    report = assemble_report(folder, (claims_file,), (data_file,), claims, findings, skipped)
    is_examined = not claims or any(claim.verdict is not Verdict.UNCHECKED for claim in claims.values())
    return replace(report, examined=("results",) if is_examined else ())
