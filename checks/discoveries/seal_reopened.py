"""The sealed rows were looked at more than once.

Example: the journal shows the seal opened, then more hypotheses, and then the seal opened again.

Within one run it is an error, as is an opening for other claims than those that survived. It is a warning
when earlier runs, or other sets of claims, had used the same rows: the error rate holds for one look only.

Remedy: confirm the claims on new rows with `holdsup validate`, or report how many looks were taken.
"""

from collections.abc import Iterator

from holdsup.audit.discoveries.engine import Retest
from holdsup.audit.discoveries.rederiving import DiscoveryRun
from holdsup.audit.provenance.ledger import start_of
from holdsup.audit.report import Finding, Location, Severity
from holdsup.core.study.hypothesis import Status
from holdsup.core.study.journal import JOURNAL

NAME = "seal-reopened"
MODE = "selective reporting"


def check(run: DiscoveryRun) -> Iterator[Finding]:
    if run.damage or run.has_altered_data or run.judge.rule == "paper":
        return
    events = [event["event"] for event in run.journal.events]
    if "opened" not in events:
        yield Finding(
            NAME, Severity.ERROR, "the journal does not record the seal's opening", start_of(JOURNAL)
        )
        return
    first = events.index("opened")
    opened, place = run.journal.events[first], Location(JOURNAL, first + 1, 1, first + 1, 1)
    survivors = [trial.id for trial in run.frozen if trial.status is Status.ACCEPTED]
    if events.count("opened") > 1:
        yield Finding(NAME, Severity.ERROR, f"the run opened its seal {events.count('opened')} times", place)
    elif "trial" in events[first:]:
        yield Finding(NAME, Severity.ERROR, "hypotheses were proposed after the seal was opened", place)
    elif opened.get("claims") != survivors:
        yield Finding(
            NAME, Severity.ERROR, "the seal was opened for other claims than those that survived", place
        )
    elif run.journal.opening > 1:
        yield Finding(
            NAME, Severity.WARNING, f"this was opening {run.journal.opening} of this data's seal", place
        )


def review(retest: Retest) -> Iterator[Finding]:
    if retest.opening > 1:
        message = f"this is look {retest.opening} at the held-out rows, each with other claims"
        yield Finding(NAME, Severity.WARNING, message, start_of(retest.claims_file))
