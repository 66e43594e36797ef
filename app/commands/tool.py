"""`holdsup tool`: the reviewer's tools as commands that print JSON."""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from holdsup.audit.options import Options
from holdsup.audit.review.reading import USUAL_FILE
from holdsup.audit.review.tools import ALL, Desk, schema_of, tools
from holdsup.commands.output import PASSED, Commands, show
from holdsup.core.errors import HoldsupError
from holdsup.core.model import Image, ToolError
from holdsup.reviewing import current_desk

_TAKE_STANDARD_INPUT = ("submit", "second_reading")


def register(commands: Commands) -> None:
    parser = commands.add_parser("tool", description="The reviewer's tools. Start with `guide`.")
    named = parser.add_subparsers(title="tools", metavar="NAME", dest="tool", required=True)
    for name in ALL:
        summary, schema = getattr(Desk, name).__doc__, schema_of(name)
        is_piped = name in _TAKE_STANDARD_INPUT
        epilog = f"The arguments are JSON on standard input: {json.dumps(schema)}" if is_piped else None
        tool = named.add_parser(name, help=summary, description=summary, epilog=epilog)
        tool.set_defaults(run=_run)
        add_desk_flags(tool)
        for argument, kind in {} if is_piped else schema["properties"].items():
            tool.add_argument(
                f"--{argument.replace('_', '-')}",
                type=int if kind["type"] == "integer" else str,
                action="extend" if kind["type"] == "array" else "store",
                nargs="+" if kind["type"] == "array" else None,
                required=argument in schema["required"],
            )


def add_desk_flags(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("path", metavar="PATH", type=Path, nargs="?", default=Path(), help="the package (default: here)")
    add("--paper", metavar="FILE", type=Path, help="(default: found in PATH)")
    add("--results", metavar="DIR", type=Path, action="append", default=[], help="more results; repeats")
    add("--config", metavar="FILE", type=Path, help="use this configuration, not the package's own")
    add("--review", metavar="FILE", type=Path, help=f"(default: PATH/{USUAL_FILE.as_posix()})")


def desk_for(options: argparse.Namespace) -> Callable[[], Desk]:
    if not options.path.is_dir():
        raise HoldsupError(f"no such folder: {options.path}")
    asked = Options((options.paper,) if options.paper else (), tuple(options.results))
    return current_desk(options.path, asked, options.config, options.review or options.path / USUAL_FILE)


def _run(options: argparse.Namespace) -> int:
    (tool,) = tools([options.tool], desk_for(options))
    try:
        if tool.name in _TAKE_STANDARD_INPUT:
            arguments = json.loads(sys.stdin.buffer.read())
        else:
            given = {name: getattr(options, name) for name in tool.schema["properties"]}
            arguments = {name: value for name, value in given.items() if value is not None}
        reply = tool.call(arguments)
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise HoldsupError(f"standard input is not JSON: {error}") from error
    except ToolError as error:
        raise HoldsupError(str(error)) from error
    if isinstance(image := reply[0], Image):
        with tempfile.NamedTemporaryFile(
            suffix=image.media_type.replace("image/", "."), delete=False
        ) as file:
            file.write(image.data)
        reply = json.dumps({"image": file.name})
    show(f"{reply}\n")
    return PASSED
