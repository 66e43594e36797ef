"""The paper reports results, and none of them could be checked.

Example: a paper with three tables, in a folder with no result files.

A gate that passed such a paper would reward leaving the logs out. This is one error for the whole paper;
each of its claims is listed as unchecked.

Remedy: add the result files to the folder, or point at them with --results.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Finding, Severity
from holdsup.audit.results.facts import Fact

NAME = "nothing-checked"
MODE = "missing or damaged evidence"


def check(case: Case) -> Iterator[Finding]:
    results = [b for b in case.bindings if b.kind in ("number", "derived")]
    precise = [b for b in results if b.number.digits > 1 or (b.agrees and b.number.step < 0.05)]
    # Among many results, a few match some logged value by luck.
    checked = [b for b in precise or results if (b.agrees or b.is_sure) and any(map(_is_measured, b.facts))]
    if not results or (checked and len(checked) * 50 > len(precise)):
        return
    files = len(case.results.files)
    why = (
        f"they match nothing in the {files} result file{'s' * (files > 1)} read"
        if files
        else 'no result files were found; give --results, or results = ["DIR"] in holdsup.toml'
    )
    first = next((b for b in results if b.entry), results[0])
    share = "almost none" if checked else "none"
    message = (
        f"the paper reports {len(results)} result{'s' * (len(results) > 1)}, "
        f"and {share} could be checked: {why}"
    )
    yield Finding(NAME, Severity.ERROR, message, first.number.location)


def _is_measured(fact: Fact) -> bool:
    """A configuration shows what was planned, and not that it ran."""
    return not fact.is_setting and not fact.is_configured
