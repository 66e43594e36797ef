"""Join a place in the code to the words of the paper that it undermines."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set

from holdsup.audit.case import Case
from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.tracing.values import Kind, Value
from holdsup.audit.code.vocabulary import GAINS, SCRATCH
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Claim, Finding, Location, Related, Severity, Verdict
from holdsup.audit.words import meaning_of

MOST_CLAIMS = 5
MOST_STEPS = 6
LONGEST_QUOTE = 160
_PLUMBING = (Kind.CHOICE, Kind.SLOT, Kind.IMPORT)


def phrases(case: Case, pattern: str, about: Set[str] = frozenset()) -> list[Text]:
    """Where the paper says this of its own work, once a sentence. Those with the given words come first."""
    search = re.compile(pattern, re.IGNORECASE).search
    found = [(s, match) for s in case.sentences if (match := search(s.text.string)) and s.states_own_setup]
    found.sort(key=lambda pair: -len(meaning_of(pair[0].text.string) & about))
    return [sentence.text.cut(*match.span()) for sentence, match in found]


def gains_in(case: Case, measure: str) -> list[Text]:
    """The words that claim a gain in a measure: "improved", of "improved test loss"."""
    return phrases(case, rf"\b(?:{GAINS})\b(?=(?: [\w-]+){{0,3}} (?:{measure}))")


def result_about(case: Case, words: Set[str] = frozenset()) -> list[Text]:
    """The reported result whose labels share most with these words: failing any, the paper's first result."""
    results = [
        (item.number.text, item.entry.labels if item.entry else "")
        for item in case.numbers
        if item.entry and not item.entry.is_setting
    ]
    own = [sentence.text for sentence in case.sentences if sentence.reports_own_work]
    results += [(text.cut(0, LONGEST_QUOTE), text.string) for text in own if re.search(r"\d", text.string)]
    results = results or [(text.cut(0, LONGEST_QUOTE), text.string) for text in own]
    return [max(results, key=lambda result: len(meaning_of(result[1]) & words))[0]] if results else []


def trail(path: Sequence[Value], start: Location) -> list[Related]:
    """The way that the data took from the start, one entry a line. A long way loses its middle."""
    lines: dict[tuple[str, int], Value] = {}
    for value in path[:200] if len(path) < 400 else (*path[:100], *path[-100:]):
        if value.kind not in _PLUMBING and value.quote not in ("[]", "{}"):
            lines[value.location.file, value.location.line] = value
    lines.pop((start.file, start.line), None)
    steps = list(lines.values())
    if len(steps) > MOST_STEPS:
        steps = [*steps[: MOST_STEPS // 2], *steps[-MOST_STEPS // 2 :]]
    return [Related(step.location, f"the data passes through `{step.quote}`") for step in steps]


def is_scratch(file: str) -> bool:
    """A paper seldom rests on such a script. The author chooses its name, so that softens no error."""
    return not SCRATCH.isdisjoint(re.split(r"[\W\d_]+", file.lower()))


def code_finding(
    rule: str,
    severity: Severity,
    message: str,
    location: Location,
    *,
    undermines: Sequence[Text],
    path: Sequence[Value] = (),
    others: Iterable[Related] = (),
) -> Finding:
    if severity is Severity.WARNING and is_scratch(location.file):
        severity = Severity.NOTE
    claims = (Related(text.location, f'this undermines "{text}"') for text in undermines[:MOST_CLAIMS])
    return Finding(rule, severity, message, location, (*claims, *trail(path, location), *others))


def verdicts(kind: str, texts: Iterable[Text], verdict: Verdict, finding: Finding) -> Iterator[Claim]:
    reason = f"{finding.location.file}:{finding.location.line}: {finding.message}"
    return (Claim(kind, text.string, text.location, verdict, reason) for text in texts)


def flaw_finding(rule: str, flaws: Sequence[Flaw], undermines: Sequence[Text], *, is_shown: bool) -> Finding:
    """One finding for the first flaw, with the others of its kind as related places."""
    first, *others = flaws
    settings = (
        [Related(first.place, "it is set here")] if first.place and first.place != first.site.location else []
    )
    return code_finding(
        rule,
        Severity.ERROR if is_shown else Severity.WARNING,
        first.message,
        first.site.location,
        undermines=undermines,
        path=first.path,
        others=[*settings, *(Related(flaw.site.location, flaw.message) for flaw in others[:MOST_CLAIMS])],
    )
