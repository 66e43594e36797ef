"""Turn what the rules found into what the gate sees."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from holdsup.audit.gate.fingerprints import accepting
from holdsup.audit.gate.trust import untrusted_waivers
from holdsup.audit.gate.waivers import inline_exemption, with_waivers
from holdsup.audit.options import Options
from holdsup.audit.report import Finding, Report, Severity


class GateRule(Protocol):
    """A rule about the audit itself. It can be neither waived nor switched off."""

    NAME: str

    def judge(self, report: Report, options: Options) -> Iterable[Finding]: ...


def gated(report: Report, rules: Sequence[GateRule], options: Options) -> Report:
    exemptions = [
        *(map(inline_exemption, report.waivers) if options.trust_author else ()),
        *(options.config.exemptions if options.trusts_config else ()),
    ]
    report = replace(report, set_aside=(*report.set_aside, *untrusted_waivers(report, options)))
    report = with_waivers(report, exemptions)
    if options.baseline:
        report = accepting(report, options.baseline, "in the baseline")
    own = [finding for rule in rules for finding in rule.judge(report, options)]
    numbered = (replace(finding, fingerprint=f"{finding.rule}-{n}") for n, finding in enumerate(own, 1))
    findings = sorted((*report.findings, *numbered), key=lambda finding: finding.rank)
    return replace(report, findings=tuple(findings), configuration=tuple(_changes(options)))


def _changes(options: Options) -> Iterator[str]:
    """The package may have written its own configuration, so a reader must see what that did."""
    config, file = options.config, options.config.file
    if options.trust_author:
        yield "the author is trusted, so the package's own entries may open the gate"
    if config.papers and not options.papers:
        yield f"{file} {'chooses the' if options.trusts_config else 'adds a'} paper"
    yield from (f'{file} says that "{label}" is {run}' for label, run in config.names.items())
    for measure, better in config.directions.items():
        yield f"{file} says that {'higher' if better > 0 else 'lower'} is better for {measure}"
    for rule, level in config.severities.items():
        if options.trusts_config:
            yield f"{file} sets {rule} to {level or 'off'}"
        elif level in (Severity.ERROR, Severity.WARNING):
            yield f"{file} raises {rule} to {level}"
