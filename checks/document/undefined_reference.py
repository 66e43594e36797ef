r"""The text refers to a table, figure or section that does not exist.

Example: "Figure \ref{fig:curves} shows faster convergence", and no figure has that label.

Often the figure was never made, and what the sentence says of it was never seen. In Markdown, "Table 3"
must be the number of a caption or, without captions, of a table.

Remedy: add what is referred to, or remove the sentence.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Finding, Location, Related, Severity, Verdict

NAME = "undefined-reference"
MODE = "broken manuscript"


def check(case: Case) -> Iterator[Claim | Finding]:
    labels = case.paper.labels
    references = [ref for ref in case.paper.references if ref.label]  # An unclosed brace leaves no label.
    # One caption may serve two figures: "Figure 3 (top): ... Figure 4 (bottom): ...".
    captioned = {ref.label for ref in references if _opens_a_caption(case, ref.location)}
    known = None if labels is None else {*labels, *captioned}
    dangling = [ref for ref in references if known is not None and ref.label not in known]
    places = [
        Related(ref.location, f'"{ref.label}" is referred to, but the paper has nothing with that label')
        for ref in dangling
    ]
    for reference, place in zip(dangling, places, strict=True):
        yield Claim("cross-reference", reference.label, place.location, Verdict.UNSUPPORTED, place.message)
    if places:
        yield Finding(NAME, Severity.WARNING, places[0].message, places[0].location, tuple(places[1:]))


def _opens_a_caption(case: Case, place: Location) -> bool:
    line = case.folder.line(place.file, place.line)
    before, after = line[: place.column - 1], line[place.end_column - 1 :]
    return bool(re.match(r"\W*(?:Figure|Table) \d.*\. $", before) and re.match(r"(?: \([\w ]+\))?:", after))
