"""`pytest --holdsup PATH`: each finding that would close the gate is a failing test."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("holdsup")
    group.addoption(
        "--holdsup", metavar="PATH", action="append", default=[], help="audit this package; repeats"
    )
    group.addoption(
        "--holdsup-fail-on", choices=("error", "warning"), default="error", help="(default: error)"
    )
    group.addoption("--holdsup-config", metavar="FILE", help="as `holdsup audit --config`")
    group.addoption("--holdsup-trust-author", action="store_true", help="as `holdsup audit --trust-author`")
    group.addoption("--holdsup-review", metavar="FILE", help="as `holdsup audit --review`")
    parser.addini("holdsup", "packages to audit", type="paths")


@pytest.hookimpl(tryfirst=True)  # Before -k and --deselect choose among the items.
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> None:
    given = [config.invocation_params.dir / path for path in config.getoption("holdsup")]
    for path in dict.fromkeys((*given, *config.getini("holdsup"))):
        for name, failure in _outcomes(path, config):
            nodeid = f"holdsup::{path.name}::{name}"
            items.append(Outcome.from_parent(session, name=name, nodeid=nodeid, path=path, failure=failure))


def _outcomes(path: Path, config: pytest.Config) -> Iterator[tuple[str, str | None]]:
    from holdsup import HoldsupError, audit_package
    from holdsup.reports.headline import headline_of
    from holdsup.reports.text_format import render_finding
    from holdsup.reports.wording import caveats, place, printable

    try:
        given = {name: config.getoption(f"holdsup_{name}") for name in ("config", "trust_author", "review")}
        report = audit_package(path, **given)
    except HoldsupError as error:
        yield "audit", printable(f"could not run: {error}")
        return
    yield "audit", None
    for finding in report.findings:
        if finding.stops(config.getoption("holdsup_fail_on")):
            yield printable(f"{finding.rule}[{place(finding.location)}]"), render_finding(finding, report)
    noted = caveats(replace(report, not_checked=tuple(n for n in report.not_checked if not n.is_remark)))
    headline = headline_of(report, config.getoption("holdsup_fail_on"))
    lines = (*(f"{kind}: {line}" for kind, line in noted), *headline.lines)
    config.stash.setdefault(_NOTES, []).extend(printable(f"{path.name}: {line}") for line in lines)


_NOTES = pytest.StashKey[list[str]]()


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter", config: pytest.Config) -> None:
    if notes := config.stash.get(_NOTES, []):
        terminalreporter.section("holdsup")
        terminalreporter.write_line("\n".join(notes))


class Outcome(pytest.Item):
    def __init__(self, *, failure: str | None, **settings: Any) -> None:
        super().__init__(**settings)
        self._failure = failure

    def runtest(self) -> None:
        if self._failure:
            pytest.fail(self._failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
