"""The paper reports results, and none of them could be checked.

Example: a paper with three tables, in a folder with no result files.

A gate that passed such a paper would reward leaving the logs out. This is one error for the whole paper;
each of its claims is listed as unchecked.

Remedy: add the result files to the folder, or point at them with --results.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.report import Finding, Severity

NAME = "nothing-checked"
MODE = "missing or damaged evidence"


def check(case: Case) -> Iterator[Finding]:
    results = [item for item in case.numbers if item.kind in ("number", "derived") or _was_measured(item)]
    precise = [item for item in results if item.number.digits > 1 or item.agrees]
    checked = [
        item for item in results if (item.agrees or item.is_wrong) and not item.verification.is_internal
    ]
    # Among many results, a few match some logged value by luck.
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


def _was_measured(item: Checked) -> bool:
    """A width or a depth is named like a setting, but nobody chooses 0.4731."""
    values = (result.value for result in item.results if not result.is_configured)
    return item.agrees and any(not value.is_integer() and float(f"{value:.3g}") != value for value in values)
