"""The command line. Each command imports what it needs when it runs, which keeps start-up short."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from holdsup.core.errors import HoldsupError

PASSED, FAILED, COULD_NOT_RUN, INTERRUPTED = 0, 1, 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise HoldsupError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    # Nothing here multiplies matrices, and starting numpy's threads costs more than a small audit.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        options = _parser().parse_args(arguments)
        status: int = options.run(options)
    except HoldsupError as error:
        return _could_not_run(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        # Python's own exit status for a crash is 1, which a CI job would read as a failed gate.
        if os.environ.get("HOLDSUP_TRACEBACK"):
            raise
        return _could_not_run(f"internal error: {error!r} (set HOLDSUP_TRACEBACK=1 to see where)")
    return status


def _could_not_run(cause: str) -> int:
    from holdsup.reports.text_format import printable

    print(f"holdsup: {printable(cause)}", file=sys.stderr)
    return COULD_NOT_RUN


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="holdsup",
        description="Check the claims of a paper against what was really run.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    audit = commands.add_parser(
        "audit",
        help="check a paper against its logged results",
        description="Check a paper against its logged results.",
        epilog="Exit status: 0 passed, 1 the gate failed, 2 could not run.",
        allow_abbrev=False,
    )
    audit.set_defaults(run=_audit)
    audit.add_argument("path", metavar="PATH", type=Path, help="the folder with the paper and its results")
    audit.add_argument(
        "--paper",
        metavar="FILE",
        action="append",
        default=[],
        help="a paper, or a glob of papers; repeats (default: found in PATH)",
    )
    audit.add_argument(
        "--results",
        metavar="DIR",
        action="append",
        default=[],
        help="more results, kept outside PATH; repeats",
    )
    audit.add_argument("--format", choices=("text", "json"), default="text", help="(default: text)")
    audit.add_argument(
        "--output", metavar="FILE", type=Path, help="write the report here, not to standard output"
    )
    audit.add_argument(
        "--fail-on",
        choices=("error", "warning", "never"),
        default="error",
        help="the severity that fails the gate (default: error)",
    )
    audit.add_argument("--claims", action="store_true", help="in text, list every claim with its verdict")
    audit.add_argument("--offline", action="store_true", help="open no socket; an audit opens none anyway")

    explain = commands.add_parser(
        "explain", help="say what a rule means, or list the rules", allow_abbrev=False
    )
    explain.set_defaults(run=_explain)
    explain.add_argument("rule", metavar="RULE", nargs="?")
    return parser


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"holdsup {version('holdsup')}")
        parser.exit()


def _audit(options: argparse.Namespace) -> int:
    from holdsup.api import audit_package
    from holdsup.core.files import write_text
    from holdsup.reports import json_format, text_format

    report = audit_package(options.path, papers=options.paper, results=options.results)
    if options.format == "json":
        rendered = json_format.render(report)
    else:
        colour = not options.output and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        rendered = text_format.render(report, colour=colour, every_claim=options.claims)
    if options.output:
        write_text(options.output, rendered)
    else:
        _print(rendered)
    return PASSED if report.passes(options.fail_on) else FAILED


def _explain(options: argparse.Namespace) -> int:
    from difflib import get_close_matches

    from holdsup.checks import RULES

    pages = {rule.NAME: (rule.__doc__ or "").strip() for rule in RULES}
    if options.rule is None:
        _print("".join(f"{name:22}{page.splitlines()[0]}\n" for name, page in pages.items()))
    elif options.rule in pages:
        _print(f"{options.rule}: {pages[options.rule]}\n")
    else:
        close = get_close_matches(options.rule, pages, 1)
        advice = f"did you mean {close[0]}?" if close else "`holdsup explain` lists them"
        raise HoldsupError(f"no rule is named {options.rule}; {advice}")
    return PASSED


def _print(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
