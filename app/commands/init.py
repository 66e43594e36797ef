"""`holdsup init`."""

import argparse
import json
from pathlib import Path

from holdsup.commands.output import PASSED, Commands, show
from holdsup.core.errors import HoldsupError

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


def _run(options: argparse.Namespace) -> int:
    import glob

    from holdsup.audit.folder import Folder
    from holdsup.audit.gate.config import FILE_NAME, load_config
    from holdsup.audit.paper.search import find_paper
    from holdsup.checks import MANUAL
    from holdsup.core.files import write_text
    from holdsup.reports.wording import printable

    folder = Folder(options.path)
    if not folder.root.is_dir():
        raise HoldsupError(f"no such folder: {folder.root}")
    if existing := load_config(folder.root, None, MANUAL).file:
        raise HoldsupError(f"{folder.root / existing} already configures this package")
    try:
        paper = (
            f"paper = {json.dumps(glob.escape(folder.name_of(find_paper(folder)[0])), ensure_ascii=False)}"
        )
    except HoldsupError:
        paper = '# paper = "paper/main.tex"'
    write_text(folder.root / FILE_NAME, TEMPLATE.format(paper=paper))
    show(printable(f"wrote {folder.root / FILE_NAME}") + "\n")
    return PASSED
