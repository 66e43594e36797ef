"""`holdsup init`."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from holdsup.commands.output import PASSED, Commands, show
from holdsup.core.errors import HoldsupError
from holdsup.core.files import read_text, write_text

SKILL = Path(".claude", "skills", "holdsup-review", "SKILL.md")
#: A status of 2, as for a flag that an older holdsup lacks, would keep the agent from ever stopping.
HOOK = 'holdsup hook "$CLAUDE_PROJECT_DIR" --review .holdsup/review.json || exit 1'
TEMPLATE = """\
version = 1
{paper}
# results = ["more/results"]

# Fail unless this share of the reported results could be checked.
# min_checked = 0.8

# The paper's label for a run, data set or measure, and its name in the logs.
[names]
# "Ours" = "run_4"

# Which way a logged measure is better.
[directions]
# score = "lower"

# A rule's severity: "error", "warning", "note" or "off". `holdsup explain` lists the rules.
[severity]
# wrong-bold = "error"

# [[waivers]]
# rule = "number-mismatch"
# text = "0.912"
# reason = "Quoted from the first release, whose logs are archived."
"""


def register(commands: Commands) -> None:
    init = commands.add_parser("init")
    init.set_defaults(run=_run)
    init.add_argument("path", metavar="PATH", type=Path, nargs="?", default=Path(), help="(default: here)")
    add = init.add_argument_group("for Claude Code, merged with its settings in PATH").add_argument
    add("--skill", action="store_true", help="install the skill that reviews a paper")
    add("--mcp", action="store_true", help="add the MCP server")
    add(
        "--hook",
        action="store_true",
        help="add a stop hook that hands back the findings while the gate fails",
    )


def _run(options: argparse.Namespace) -> int:
    from holdsup.audit.gate.config import FILE_NAME, load_config
    from holdsup.checks import MANUAL
    from holdsup.reports.wording import printable

    if not (root := options.path).is_dir():
        raise HoldsupError(f"no such folder: {root}")
    existing = load_config(root, None, MANUAL).file
    if existing and not (options.skill or options.mcp or options.hook):
        raise HoldsupError(f"{root / existing} already configures this package")
    # Everything is read before anything is written, so that a refusal changes nothing.
    texts = {} if existing else {root / FILE_NAME: _configuration(root)}
    if options.skill:
        texts |= _skill(root / SKILL)
    if options.mcp:
        texts |= _merged(root / ".mcp.json", _add_server)
    if options.hook:
        texts |= _merged(root / ".claude" / "settings.json", _add_hook)
    for path, text in texts.items():
        write_text(path, text)
        show(printable(f"wrote {path}") + "\n")
    return PASSED


def _configuration(root: Path) -> str:
    import glob

    from holdsup.audit.folder import Folder
    from holdsup.audit.paper.search import find_papers

    folder = Folder(root)
    try:
        names = [glob.escape(folder.name_of(paper)) for paper in find_papers(folder).papers()]
    except HoldsupError:
        return TEMPLATE.format(paper='# paper = "paper/main.tex"')
    return TEMPLATE.format(
        paper=f"paper = {json.dumps(names if names[1:] else names[0], ensure_ascii=False)}"
    )


def _skill(path: Path) -> dict[Path, str]:
    from holdsup.audit.review.instructions import skill

    if path.exists() and read_text(path) != skill():
        raise HoldsupError(f"{path} differs from this release's skill; remove it to have that installed")
    return {} if path.exists() else {path: skill()}


def _merged(path: Path, add: Callable[[Any], None]) -> dict[Path, str]:
    try:
        before = read_text(path).strip() if path.exists() else ""
        add(settings := json.loads(before or "{}"))
    except (HoldsupError, ValueError, AttributeError, TypeError) as error:
        raise HoldsupError(f"cannot add to {path}, which is left as it is: {error}") from error
    is_changed = settings != json.loads(before or "{}")
    return {path: json.dumps(settings, indent=2, ensure_ascii=False) + "\n"} if is_changed else {}


def _add_server(settings: Any) -> None:
    settings.setdefault("mcpServers", {}).setdefault("holdsup", {"command": "holdsup", "args": ["mcp"]})


def _add_hook(settings: Any) -> None:
    groups = settings.setdefault("hooks", {}).setdefault("Stop", [])
    if "holdsup hook" not in json.dumps(groups):
        groups.append({"hooks": [{"type": "command", "command": HOOK}]})
