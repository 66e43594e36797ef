"""Code that the audit could not read.

Example: a script with a syntax error, a damaged notebook, or an analysis written in R.

It gives no finding. Each such file is listed in the report as not checked, and the rules that argue from
something being absent from the code stay quiet.

Remedy: fix the file, or have someone read it.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.code.reading import read_code
from holdsup.audit.report import NotChecked

NAME = "unread-code"
MODE = "missing or damaged evidence"


def check(case: Case) -> Iterator[NotChecked]:
    yield from case.folder.parsed(read_code).not_checked
