"""`holdsup improve`."""

import argparse
import sys

from holdsup.commands.lookup import progress_on_stderr
from holdsup.commands.models import add_model_flags
from holdsup.commands.output import FAILED, PASSED, Commands, show
from holdsup.commands.stopping import unwinding_when_stopped
from holdsup.discovery.improve.settings import Settings


def register(commands: Commands) -> None:
    improve = commands.add_parser(
        "improve",
        description="Try to beat a baseline, and write an audited paper. Repeat the command to resume a run.",
        epilog="Exit status: 0 the paper passed its audit, gain or none; 1 it did not; 2 could not run.",
    )
    improve.set_defaults(run=_run)
    add, usual = improve.add_argument, Settings()
    add("baseline", metavar="PROJECT", help="the project's folder, which is never changed")
    add("--out", metavar="DIR", required=True, help="a new folder, or that of a run to resume")
    add(
        "--run",
        dest="command_line",
        metavar="COMMAND",
        help="trains and scores; {seed} and {split} are filled in",
    )
    add("--metric", metavar="NAME", help="what that command prints or writes, such as accuracy")
    direction = improve.add_mutually_exclusive_group().add_argument
    for flag, value, better in (("--maximize", True, "higher"), ("--minimize", False, "lower")):
        direction(
            flag, dest="higher_is_better", action="store_const", const=value, help=f"{better} is better"
        )
    add("--protect", metavar="GLOB", action="append", default=[], help="no idea may change this; repeats")
    add("--ideas", metavar="DIR", help="your own candidates, such as NAME.patch (default: ask the model)")
    add("--only-ideas", action="store_true", help="stop after listing the ideas and their novelty")
    add("--choose", metavar="NAME", action="append", default=[], help="implement this idea; repeats")
    add(
        "--offline",
        dest="online",
        action="store_false",
        help="open no socket; a remote model is only replayed",
    )
    add("--index", metavar="RECORDS", help="local records, for novelty and for verifying the references")
    add("--format", choices=("text", "json"), default="text", help="(default: text)")
    add_model_flags(improve, max_cost=usual.max_cost)
    inside = improve.add_argument_group("what the experiments may use").add_argument
    inside("--python", metavar="FILE", help="the interpreter (default: the project's, or else holdsup's)")
    inside("--data", metavar="DIR", action="append", default=[], help="let them read this; repeats")
    inside("--env", dest="variables", metavar="NAME", action="append", default=[], help="pass in; repeats")
    inside("--gpu", action="store_true", help="pass in the GPU's devices")
    inside("--allow-unconfined", action="store_true", help="run even where no sandbox can hide the labels")
    for group, flag, default, meaning in (
        (add, "--seeds", usual.seeds, "seeds for each variant"),
        (add, "--nodes", usual.nodes, "attempts at a time"),
        (add, "--rounds", usual.rounds, "rounds of improvement"),
        (add, "--revisions", usual.revisions, "revisions of the paper"),
        (inside, "--seconds", float(usual.machine.seconds), "the time limit of a variant, over all seeds"),
        (inside, "--gibibytes", float(usual.machine.gibibytes), "the memory limit of each process"),
    ):
        group(
            flag, metavar="N", type=type(default), default=default, help=f"{meaning} (default: {default:g})"
        )


@unwinding_when_stopped()
def _run(options: argparse.Namespace) -> int:
    from holdsup.discovery.improve.experiments.measurement import BaselineError
    from holdsup.improving import improve_baseline

    arguments = {
        name: value for name, value in vars(options).items() if name not in ("run", "format", "version")
    }
    arguments["run"] = arguments.pop("command_line")
    try:
        with progress_on_stderr() as progress:
            outcome = improve_baseline(**arguments, progress=progress)
    except BaselineError as error:
        print(_printable_lines(error.output), end="", file=sys.stderr)
        raise
    written = f"{options.out}/README.md reports the run"
    text = f"{outcome.to_text()}{written}{f', and {options.out}/paper has the paper' * bool(outcome.audit)}."
    show(outcome.to_json() if options.format == "json" else _printable_lines(text.strip()))
    return FAILED if outcome.audit and not outcome.audit.passes() else PASSED


def _printable_lines(text: str) -> str:
    from holdsup.reports.wording import printable

    return "".join(f"{printable(line)}\n" for line in text.splitlines())
