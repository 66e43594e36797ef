"""`holdsup fix`."""

import argparse
import sys
from typing import TYPE_CHECKING

from holdsup.commands.audit import add_package_flags, add_sources_flag, package_arguments
from holdsup.commands.lookup import add_lookup_flags, progress_on_stderr
from holdsup.commands.output import PASSED, Commands, show
from holdsup.core.errors import HoldsupError

if TYPE_CHECKING:
    from holdsup.audit.report import Report


def register(commands: Commands) -> None:
    fix = commands.add_parser(
        "fix",
        description="Show the corrections that are certain, as a diff: a number that differs from its "
        "declared source, or from a logged value that is beyond doubt; a field of a reference. Then name "
        "the comparisons that are false. Nothing changes without --apply.",
    )
    fix.set_defaults(run=_run)
    add_package_flags(fix)
    add_sources_flag(fix)
    fix.add_argument("--apply", action="store_true", help="write the corrections to the files")
    add_lookup_flags(fix, online=False)


def _run(options: argparse.Namespace) -> int:
    from holdsup.api import audit_package
    from holdsup.audit.archives import is_archive
    from holdsup.audit.gate.fixing import edits
    from holdsup.core.files import refuse_read_only, write_bytes
    from holdsup.reports.diff_format import unified
    from holdsup.reports.wording import count, place, printable

    if is_archive(options.path):
        raise HoldsupError(f"cannot correct files inside {options.path}; unpack it first")

    def audit() -> "Report":
        with progress_on_stderr() as progress:
            return audit_package(
                options.path, **package_arguments(options), sources=options.sources, progress=progress
            )

    report = audit()
    root = options.path.parent if options.path.is_file() else options.path
    fixes = {fix for finding in report.findings for fix in finding.fixes}
    changes = list(edits(root, fixes))
    for edit in changes if options.apply else ():  # Before any is written, so that none is half corrected.
        refuse_read_only(root / edit.file)
    for edit in changes:
        show(unified(edit.file, edit.before, edit.after, for_terminal=sys.stdout.isatty()))
        if options.apply:
            write_bytes(root / edit.file, edit.data)
    edited = {edit.file for edit in changes}
    made = count(sum(fix.location.file in edited for fix in fixes), "correction")
    if options.apply and changes:  # Some comparisons are judged by the numbers that were just corrected.
        report, edited = audit(), set()
    for claim in (claim for claim in report.claims if claim.kind == "comparison" and claim.is_faulted):
        print(printable(f"{place(claim.location)}: reword this: {claim.reason}"), file=sys.stderr)
    unfixed = [f for f in report.findings if not any(fix.location.file in edited for fix in f.fixes)]
    left = count(sum(finding.stops("warning") for finding in unfixed), "finding")
    outcome = "written" if options.apply else "shown; --apply writes them"
    print(f"{made}{f' {outcome}' * bool(changes)}. Left to a person: {left}.", file=sys.stderr)
    return PASSED
