"""`holdsup review`."""

import argparse
from pathlib import Path

from holdsup.audit.options import Judge
from holdsup.commands.audit import add_package_flags, package_arguments
from holdsup.commands.lookup import add_lookup_flags, progress_on_stderr
from holdsup.commands.models import add_model_flags
from holdsup.commands.output import Commands, add_report_flags, deliver, destinations
from holdsup.commands.stopping import unwinding_when_stopped
from holdsup.core.errors import HoldsupError


def register(commands: Commands) -> None:
    review = commands.add_parser(
        "review",
        description="Have a model or a coding agent read a paper against its code, logs and figures. "
        "Then audit with that review.",
        epilog="Exit status: 0 passed, 1 the gate failed, 2 could not run or did not finish.",
    )
    review.set_defaults(run=_run, keeps_environment=True)
    add_package_flags(review)
    add = review.add_argument
    add(
        "--out",
        dest="review",
        metavar="FILE",
        type=Path,
        required=True,
        help="the review; if it exists, only what is open is done",
    )
    add("--journal", metavar="FILE", type=Path, help="keep the model's replies here (default: in the cache)")
    add_model_flags(review, max_cost=10)
    add_report_flags(review)
    add_lookup_flags(review, online=False)


@unwinding_when_stopped()
def _run(options: argparse.Namespace) -> int:
    from holdsup.api import audit_package

    judge = Judge(
        options.max_cost,
        options.model,
        options.journal,
        agent=options.agent,
        effort=options.effort,
        offline=options.offline,
        out=options.review,
    )
    with_text = any(name == "html" for name, _ in destinations(options))
    with progress_on_stderr() as progress:
        report = audit_package(
            options.path, **package_arguments(options), with_text=with_text, judge=judge, progress=progress
        )
    status = deliver(report, options, options.path)
    if not (report.review and report.review.is_complete):
        raise HoldsupError(f"the review in {options.review} is not complete; run this again to go on")
    return status
