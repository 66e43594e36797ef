r"""The paper includes a figure that no run produced.

Example: \includegraphics{ablation.png}, where the other figures are in the package and this one is not.

A file of the same name anywhere in the package counts. If every figure is missing, they were probably left
out of the package, and the finding is a note.

Remedy: make the figure, or remove it and what the text says of it.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict

NAME = "missing-figure"
MODE = "experiments never run"


def check(case: Case) -> Iterator[Claim | Finding]:
    figures = case.paper.figures
    missing = [figure for figure in figures if not figure.exists]
    places = [
        Related(figure.location, f"the figure {figure.path} is not in the package") for figure in missing
    ]
    if missing and len(missing) == len(figures):
        message = (
            "no figure is in the package, so none was checked; "
            f"the first of {len(figures)} is {missing[0].path}"
        )
        yield Finding(NAME, Severity.NOTE, message, missing[0].location)
    elif missing:
        for figure, place in zip(missing, places, strict=True):
            yield Claim("figure", figure.path, place.location, Verdict.UNSUPPORTED, place.message)
        yield Finding(NAME, Severity.WARNING, places[0].message, places[0].location, tuple(places[1:]))
