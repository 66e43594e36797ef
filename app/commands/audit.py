"""`holdsup audit`."""

import argparse
from pathlib import Path
from typing import Any

from holdsup.audit.options import Judge, Rerun
from holdsup.commands.lookup import add_lookup_flags, progress_on_stderr
from holdsup.commands.output import EXIT_STATUSES, Commands, add_report_flags, deliver, destinations


def register(commands: Commands) -> None:
    audit = commands.add_parser(
        "audit",
        description="Check a paper against its logged results.",
        epilog=EXIT_STATUSES,
    )
    audit.set_defaults(run=_run)
    add_package_flags(audit)
    add_report_flags(audit)
    add_lookup_flags(audit, online=False)
    add_sources_flag(audit)
    audit.add_argument("--require-sources", action="store_true", help="fail without sources, and on any skip")
    audit.add_argument("--strict", action="store_true", help="fail when a check could not run")
    audit.add_argument("--baseline", metavar="REPORT", help="gate only on what this JSON report lacks")
    audit.add_argument("--since", metavar="REV", help="gate only on what is new since this git revision")
    _add_rerun_flags(audit)
    _add_model_flags(audit)


def add_package_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "path", metavar="PATH", type=Path, help="a folder, zip or tar with the paper and results"
    )
    command.add_argument(
        "--paper",
        metavar="FILE",
        action="append",
        default=[],
        help="a paper, or a glob of papers; repeats (default: found in PATH)",
    )
    command.add_argument(
        "--results",
        metavar="DIR",
        action="append",
        default=[],
        help="more results, kept outside PATH; repeats",
    )
    command.add_argument(
        "--config",
        metavar="FILE",
        help="use this configuration, and ignore the package's own, its waivers and lock",
    )
    command.add_argument(
        "--trust-author",
        action="store_true",
        help="let the package's own configuration, waivers, sources and lock open the gate",
    )


def add_sources_flag(command: argparse.ArgumentParser) -> None:
    command.add_argument("--sources", metavar="FILE", help="(default: PATH/holdsup.sources.toml)")


def package_arguments(options: argparse.Namespace) -> dict[str, Any]:
    """What the flags for the package and for lookups say, as `audit_package` takes it."""
    alike = ("results", "config", "trust_author", "online", "index", "ignore_lock")
    return {"papers": options.paper, **{name: getattr(options, name) for name in alike}}


def _add_rerun_flags(audit: argparse.ArgumentParser) -> None:
    add, usual = audit.add_argument_group("replaying what `holdsup run` recorded").add_argument, Rerun()
    add("--rerun", action="store_true", help="run the commands again in a sandboxed copy, and compare")
    for flag, unit, default, meaning in (
        ("--rerun-tolerance", "SHARE", usual.tolerance, "how far a value may differ"),
        ("--rerun-seconds", "N", usual.seconds, "the time limit of each run"),
        ("--rerun-gibibytes", "N", usual.gibibytes, "the memory limit of each process"),
    ):
        add(flag, metavar=unit, type=float, default=default, help=f"{meaning} (default: {default})")
    add("--rerun-python", metavar="FILE", help="the interpreter (default: PATH/.venv's, or else holdsup's)")
    add("--rerun-data", metavar="DIR", action="append", default=[], help="let the runs read this; repeats")
    add("--allow-unconfined", action="store_true", help="replay even where no sandbox works")


def _add_model_flags(audit: argparse.ArgumentParser) -> None:
    add, usual = audit.add_argument_group("models").add_argument, Judge()
    add(
        "--relevance-model",
        metavar="MODEL",
        help="compare citations with their sentences by a local model, such as Xenova/all-MiniLM-L6-v2",
    )
    add("--review", metavar="FILE", help="verify this review again, and report what it found; needs no key")
    add("--judge", choices=["claude"], help="review first, in one step; with --offline, replay its journal")
    add("--judge-model", metavar="ID", help="another model than the default")
    add("--judge-journal", metavar="FILE", type=Path, help="keep its replies here (default: in the cache)")
    add("--max-cost", metavar="USD", type=float, default=usual.max_cost, help="(default: %(default)s)")


def _run(options: argparse.Namespace) -> int:
    from holdsup.api import audit_package

    judge = Judge(options.max_cost, options.judge_model, options.judge_journal, offline=options.offline)
    with progress_on_stderr() as progress:
        report = audit_package(
            options.path,
            **package_arguments(options),
            sources=options.sources,
            require_sources=options.require_sources,
            baseline=options.baseline,
            strict=options.strict,
            with_text=any(name == "html" for name, _ in destinations(options)),
            since=options.since,
            rerun=options.rerun,
            rerun_tolerance=options.rerun_tolerance,
            rerun_seconds=options.rerun_seconds,
            rerun_gibibytes=options.rerun_gibibytes,
            rerun_python=options.rerun_python,
            rerun_data=options.rerun_data,
            allow_unconfined=options.allow_unconfined,
            relevance_model=options.relevance_model,
            review=options.review,
            judge=judge if options.judge else None,
            progress=progress,
        )
    return deliver(report, options, options.path)
