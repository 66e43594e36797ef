"""`holdsup fix`."""

import argparse
import sys

from holdsup.commands.audit import add_package_flags, package_arguments
from holdsup.commands.lookup import add_lookup_flags, progress_on_stderr
from holdsup.commands.output import PASSED, Commands, show
from holdsup.core.errors import HoldsupError


def register(commands: Commands) -> None:
    fix = commands.add_parser(
        "fix",
        description="Show the corrections that are certain, as a diff: a mistyped number whose logged value "
        "is beyond doubt, a recomputed change, a field of a reference. Nothing changes without --apply.",
    )
    fix.set_defaults(run=_run)
    add_package_flags(fix)
    fix.add_argument("--apply", action="store_true", help="write the corrections to the files")
    add_lookup_flags(fix, online=False)


def _run(options: argparse.Namespace) -> int:
    from holdsup.api import audit_package
    from holdsup.audit.archives import is_archive
    from holdsup.audit.gate.fixing import edits
    from holdsup.core.files import refuse_read_only, write_bytes
    from holdsup.reports.diff_format import unified
    from holdsup.reports.wording import count

    if is_archive(options.path):
        raise HoldsupError(f"cannot correct files inside {options.path}; unpack it first")
    with progress_on_stderr() as progress:
        report = audit_package(options.path, **package_arguments(options), progress=progress)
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
    unfixed = [f for f in report.findings if not any(fix.location.file in edited for fix in f.fixes)]
    left = count(sum(finding.stops("warning") for finding in unfixed), "finding")
    outcome = "written; audit again" if options.apply else "shown; --apply writes them"
    print(f"{made}{f' {outcome}' * bool(changes)}. Left to a person: {left}.", file=sys.stderr)
    return PASSED
