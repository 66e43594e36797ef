"""Know a report that holdsup saved: it is neither a paper nor evidence, and a newer one may replace it."""

import json
import re
from pathlib import Path

from holdsup.core.study.journal import CLAIMS, FORMAT, JOURNAL

_OPENINGS = re.compile(
    r"""\{\s*"schema_version":\ \d+,\s*(?:"summary":\ \{\s*"claims"|"shown_wrong")
    |\{\s*"\$schema":[^\n]*sarif.*?"name":\ "holdsup"
    |\{\s*"review_version":
    |<\?xml.*?<testsuite\ name="holdsup:
    |<!doctype\ html>.*?<title>holdsup:
    |\#\#\ holdsup:\ |\#\ Risk\ report\n.*?\baudit|path,group,score,failure,""",
    re.VERBOSE | re.DOTALL,
)
#: Text and annotations have no fixed opening.
_CLOSING = re.compile(
    r"^[\d,]+ claims?: [\d,]+ supported, [\d,]+ contradicted.*\n(?:.+\n?){1,2}\Z", re.MULTILINE
)
_REACH = 1000


def is_own_output(text: str) -> bool:
    opening = text[:_REACH].lstrip()
    may_be_quoting = opening.startswith(("#", "---", "\\", "%"))
    return bool(_OPENINGS.match(opening) or (not may_be_quoting and _CLOSING.search(text[-_REACH:])))


def is_discovery_run(path: Path) -> bool:
    """Either file will do, so that removing the other does not turn the run into a paper."""
    for name, mark in ((JOURNAL, FORMAT), (CLAIMS, "seal_openings")):
        if (path / name).is_file():
            with (path / name).open("rb") as file:
                if json.dumps(mark).encode() in file.read(400):
                    return True
    return False
