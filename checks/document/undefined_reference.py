r"""The text refers to a table, figure or section that does not exist.

Example: "Figure \ref{fig:curves} shows faster convergence", and no figure has that label.

Often the figure was never made, and what the sentence says of it was never seen. In Markdown, "Table 3"
must be the number of a caption or, without captions, of a table.

Remedy: add what is referred to, or remove the sentence.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict

NAME = "undefined-reference"
MODE = "broken manuscript"


def check(case: Case) -> Iterator[Claim | Finding]:
    labels = case.paper.labels
    dangling = [ref for ref in case.paper.references if labels is not None and ref.label not in labels]
    places = [
        Related(ref.location, f'"{ref.label}" is referred to, but the paper has nothing with that label')
        for ref in dangling
    ]
    for reference, place in zip(dangling, places, strict=True):
        yield Claim("cross-reference", reference.label, place.location, Verdict.UNSUPPORTED, place.message)
    if places:
        yield Finding(NAME, Severity.WARNING, places[0].message, places[0].location, tuple(places[1:]))
