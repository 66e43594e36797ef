"""`holdsup hook`: Claude Code's Stop hook, which hands the findings back while the gate fails."""

import argparse
import json
import sys
from hashlib import sha256
from pathlib import Path

from holdsup.commands.output import PASSED, Commands, show
from holdsup.core.files import write_text
from holdsup.core.storage import cache_folder

MOST_RETURNS, MOST_FINDINGS = 3, 15
_ADVICE = (
    "Correct the paper to what was run, or run what it claims. Never edit a result, or hide evidence, "
    "to pass. If a finding is wrong, tell the user why."
)


def register(commands: Commands) -> None:
    hook = commands.add_parser("hook", description="The stop hook that `holdsup init --hook` installs.")
    hook.set_defaults(run=_run)
    hook.add_argument("path", metavar="PATH", type=Path, nargs="?", default=Path(), help="(default: here)")
    hook.add_argument("--review", metavar="FILE", type=Path, help="a review in PATH, used once it exists")


def _run(options: argparse.Namespace) -> int:
    try:
        reply = _reply(json.loads(sys.stdin.buffer.read()), options)
    except Exception as error:
        # To the agent, status 2 means "go on", so a failure here would keep it going for ever.
        reply = {"systemMessage": f"holdsup did not audit: {error}"}
    show(json.dumps(reply) + "\n")
    return PASSED


def _reply(event: dict[str, object], options: argparse.Namespace) -> dict[str, str]:
    from holdsup.api import audit_package
    from holdsup.reports.wording import printable

    review = options.path / options.review if options.review else None
    report = audit_package(options.path, review=review if review and review.exists() else None)
    if not (errors := [finding for finding in report.findings if finding.stops("error")]):
        return {}
    tally = cache_folder() / "hook" / sha256(ascii(event.get("session_id")).encode()).hexdigest()[:24]
    returns = 0
    if event.get("stop_hook_active", True):
        returns = int(tally.read_text()) if tally.exists() else 0
    if returns >= MOST_RETURNS:
        return {"systemMessage": f"The paper still fails `holdsup audit`, with {len(errors)} errors."}
    write_text(tally, str(returns + 1))
    lines = [
        f"{f.location.file}:{f.location.line}: {f.rule}: {f.message[:400]}" for f in errors[:MOST_FINDINGS]
    ]
    heading = f"The paper fails `holdsup audit`. {len(lines)} of its {len(errors)} errors:"
    return {"decision": "block", "reason": "\n".join((heading, *map(printable, lines), _ADVICE))}
