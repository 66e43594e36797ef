"""`holdsup discover`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from holdsup.commands.lookup import progress_on_stderr
from holdsup.commands.models import add_model_flags
from holdsup.commands.output import PASSED, Commands, show
from holdsup.commands.stopping import unwinding_when_stopped
from holdsup.core.errors import DamagedFileError, HoldsupError

if TYPE_CHECKING:
    from holdsup.discovery.tables.outcome import Exploration


def register(commands: Commands) -> None:
    command = commands.add_parser(
        "discover",
        description="Find patterns in a table, and confirm them on rows that the search never saw.",
        epilog="Exit status: 0 with or without discoveries, 2 could not run.",
        argument_default=argparse.SUPPRESS,
    )
    command.set_defaults(run=_run)
    add = command.add_argument
    add("data", metavar="DATA", type=Path, help="a CSV, TSV, Parquet, xlsx or JSON Lines file")
    add("--out", metavar="DIR", type=Path, required=True, help="the folder for the claims and reports")
    add_table_flags(command)
    add("--outcome", metavar="COLUMN", help="look only for what goes with this column")
    add(
        "--proposer",
        choices=("builtin", "claude"),
        help="(default: builtin, unless --model or --agent is given)",
    )
    add("--rule", choices=("sealed", "paper"), help="paper is DiscoPER's, with no seal (default: sealed)")
    add("--iterations", metavar="N", type=int, help="(default: 100)")
    add("--per-iteration", metavar="K", type=int, help="hypotheses in each iteration (default: 5)")
    add("--no-reflect", dest="reflect", action="store_false", help="search without guidance")
    add("--seed", metavar="N", type=int, help="varies the search, never the sealed rows (default: 0)")
    add("--prior", metavar="FACTS", help="what is known already: text, or a file with a fact on each line")
    add("--focus", metavar="TEXT", help="what to look at; the builtin proposer picks out column names")
    add("--images", metavar="COLUMN", help="this column holds paths of pictures; measure them too")
    add("--image-model", metavar="MODEL", help="also embed them, with e.g. timm/resnet18.a1_in1k")
    add("--graph", action="store_true", help="also find the direct links: graph.json and graph.dot")
    add("--resume", action="store_true", help="continue the run in DIR")
    add("--offline", action="store_true", help="open no socket, and download no model")
    add_model_flags(command, max_cost=10)
    add = command.add_argument_group("with a model or an agent").add_argument
    add("--blind", action="store_true", help="hide the columns' names from it")
    add("--sample-rows", metavar="N", type=int, help="rows that the model is sent; 0 for none (default: 10)")
    add(
        "--replay",
        metavar="RUN",
        type=Path,
        help="test the hypotheses of the run in that folder, with no key",
    )
    add("--allow-unconfined", action="store_true", help="run generated code even where no sandbox works")


def add_table_flags(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group(
        "the rows (how they depend on one another is found, unless you say)"
    ).add_argument
    add("--group", metavar="COLUMN", help="rows with the same value here are not independent (site, person)")
    add("--time", metavar="COLUMN", help="the rows are a series in this order")
    add("--place", metavar="COLUMN", nargs=2, help="the rows lie on a map, at these two coordinates")
    add("--independent", action="store_true", help="look for no dependence beyond what these flags give")
    add("--keep-codes", action="store_true", help="take -999 and its like for values, not for missing")
    add("--dates", choices=("dmy", "mdy"), help="how to read dates such as 01/02/2024")


@unwinding_when_stopped()
def _run(options: argparse.Namespace) -> int:
    from holdsup.discovering import discover

    given = {name: value for name, value in vars(options).items() if name not in ("run", "version")}
    if "prior" in given:
        given["prior"] = _facts(given["prior"])
    try:
        with progress_on_stderr() as progress:
            run = discover(**given, progress=progress)
    except KeyboardInterrupt:
        print("Interrupted. The same command with --resume continues the run.", file=sys.stderr)
        raise
    show(_summary(run))
    return PASSED


def _facts(given: str) -> str:
    from holdsup.core.files import read_text

    is_file_name = len(given) < 250 and (Path(given).is_file() or (" " not in given and Path(given).suffix))
    try:
        return read_text(Path(given)) if is_file_name else given
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read {given}: {error}") from error


def _summary(run: "Exploration") -> str:
    from holdsup.discovery.tables.reporting import FIRST, finding
    from holdsup.reports.wording import printable

    lines = list(run.treatment)
    for theme in run.themes[:FIRST]:
        figures = theme.lead.sealed or theme.lead.validation
        assert figures
        more = f"; {len(theme.others)} more like it" if theme.others else ""
        lines.append(f"{theme.lead.id:>4}  {finding(theme.lead)} (effect {figures.effect:.2f}{more})")
    if len(run.themes) > FIRST:
        lines.append(f"      and {len(run.themes) - FIRST} more themes")
    lines.append(
        f"{len(run.discoveries)} of {len(run.trials)} hypotheses held. See {run.folder / 'report.html'}"
    )
    return "".join(f"{printable(line)}\n" for line in lines)
