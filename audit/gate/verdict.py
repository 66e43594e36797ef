"""Turn what the rules found into what the gate sees."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from holdsup.audit.gate.fingerprints import accepting
from holdsup.audit.gate.waivers import inline_exemption, with_waivers
from holdsup.audit.options import Config, Options
from holdsup.audit.report import Finding, Report


class GateRule(Protocol):
    """A rule about the audit itself. It can be neither waived nor switched off."""

    NAME: str

    def judge(self, report: Report, options: Options) -> Iterable[Finding]: ...


def gated(report: Report, rules: Sequence[GateRule], options: Options) -> Report:
    config = options.config
    configuration = tuple(_changes(config, len(report.waivers)))
    inline = () if config.is_imposed else map(inline_exemption, report.waivers)
    report = with_waivers(report, [*inline, *config.exemptions])
    if options.baseline:
        report = accepting(report, options.baseline, "in the baseline")
    own = [finding for rule in rules for finding in rule.judge(report, options)]
    numbered = (replace(finding, fingerprint=f"{finding.rule}-{n}") for n, finding in enumerate(own, 1))
    findings = sorted((*report.findings, *numbered), key=lambda finding: finding.rank)
    return replace(report, findings=tuple(findings), configuration=configuration)


def _changes(config: Config, inline_waivers: int) -> Iterator[str]:
    """The package may have written its own configuration, so a reader must see what that did."""
    file = config.file
    if config.is_imposed and inline_waivers:
        yield f"{file} was given with --config, so the package's own waivers ({inline_waivers}) are ignored"
    if config.papers:
        yield f"{file} chooses the paper"
    yield from (f'{file} says that "{label}" is {run}' for label, run in config.names.items())
    for measure, better in config.directions.items():
        yield f"{file} says that {'higher' if better > 0 else 'lower'} is better for {measure}"
    yield from (f"{file} sets {rule} to {level or 'off'}" for rule, level in config.severities.items())
