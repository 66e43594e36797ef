"""A named method or data set is credited to the wrong work.

Example: "Adam [4]", where [4] is about dropout, and [7] is titled "Adam: a method for stochastic
optimisation".

The right work is known by its title, which opens with the name and a colon. It is looked for in the paper's
own bibliography, cited or not.

Remedy: cite the work that introduced it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.support.uses import Use, find_uses
from holdsup.checks.citations.reviewing import review_of

NAME = "miscredited-name"
MODE = "irrelevant citations"
_NAME_BEFORE = re.compile(
    r"(?<![\w-])([\w+-]*[A-Z][\w+-]*)\)?(?: (?:optimi[sz]er|data ?set|benchmark|model))? ?$"
)


def check(case: Case) -> Iterator[Claim | Finding]:
    review = review_of(case)
    entries = (*review.bibliography.entries, *review.bibliography.uncited)
    introducing = {
        _plain(entry.work.title.partition(":")[0]): entry for entry in entries if ":" in entry.work.title
    }
    together: dict[object, list[Use]] = defaultdict(list)
    for use in find_uses(case.folder, case.sentences, review) if introducing else ():
        together[use.sentence, use.position].append(use)
    for first, *others in together.values():
        name = _NAME_BEFORE.search(first.sentence.text.string[: first.position])
        right = introducing.get(_plain(name[1])) if name else None
        titles = (_plain(f"{use.work.title} {use.work.abstract}") for use in (first, *others))
        if (
            name
            and right
            and first.company == 1 + len(others)
            and not any(_plain(name[1]) in t for t in titles)
        ):
            reason = (
                f'{name[1]} is credited to "{first.work.title}"; it is from {right.key}, "{right.work.title}"'
            )
            yield Claim("citation", first.key, first.location, Verdict.CONTRADICTED, reason)
            yield Finding(
                NAME, Severity.WARNING, reason, first.location, (Related(right.location, "this work"),)
            )


def _plain(text: str) -> str:
    return re.sub(r"[^\w+]", "", text).casefold()
