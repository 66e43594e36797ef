"""The paper lists a baseline or a data set for which it has no result.

Example: "We evaluate on Tides, Winds and Floods", and Floods is in no table and no result file.

A name is reported only when at least half of the names in its list do have results, which shows that the
list and the logs use the same names. A row of dashes is not a result.

Remedy: run it, or take it off the list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.paper.text import BOLD, CITATION, Text
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.vocabulary import DECORATION
from holdsup.audit.words import meaning_of

NAME = "unrun-experiment"
MODE = "experiments never run"
_LISTS_EXPERIMENTS = re.compile(r"\b(?:baselines?|data ?sets|benchmarks|compare)\b", re.IGNORECASE)
_NAME = rf"(?:[A-Z][\w+-]*(?: [A-Z\d][\w+-]*)*) ?{CITATION}?"
_ENUMERATION = re.compile(
    r"\b(?i:we) (?:also )?(?:evaluate|compare|test|benchmark|train"
    r"|experiment)\w*\b[^.;]*?(?:\b(?:on|against|with|to) |: |\()"
    rf"(?P<names>{_NAME}(?:, {_NAME})*,? and {_NAME}|{_NAME}(?:, {_NAME}){{2,}})(?=[.,;:)]| data| bench|$)"
)


def check(case: Case) -> Iterator[Claim | Finding]:
    if not any(item.agrees for item in case.numbers):
        return
    missing: dict[frozenset[str], list[Text]] = defaultdict(list)
    for names in _lists(case):
        absent = [name for name in names if not _has_results(case, name.string)]
        for name in absent if 2 * len(absent) <= len(names) else ():
            missing[meaning_of(name.string)].append(name)
    for first, *others in missing.values():
        reason = (
            f'"{first}" is listed among the experiments, but no table and no result file has a result for it'
        )
        yield from (
            Claim("experiment", str(name), name.location, Verdict.UNSUPPORTED, reason)
            for name in (first, *others)
        )
        yield Finding(
            NAME,
            Severity.WARNING,
            reason,
            first.location,
            tuple(Related(o.location, "listed here too") for o in others),
        )


def _lists(case: Case) -> Iterator[list[Text]]:
    """Items that open with a name in bold, under a heading such as "Baselines"; and lists in a sentence."""
    items: dict[tuple[str, ...], list[Text]] = defaultdict(list)
    for passage in case.paper.passages:
        heading = " ".join(passage.headings[-1:])
        if (
            passage.is_item
            and _LISTS_EXPERIMENTS.search(heading)
            and len(heading.split()) < 4
            and not re.search("metric|result", heading, re.I)
        ):
            text = passage.text
            length = next((n for n in range(len(text.string)) if not text.is_styled(BOLD, n)), 0)
            if name := text.cut(0, len(text.string[:length].rstrip(":. "))):
                items[passage.headings].append(name)
    yield from items.values()
    for sentence in case.sentences:
        if sentence.reports_own_work and (match := _ENUMERATION.search(sentence.text.string)):
            names = re.compile(_NAME).finditer(sentence.text.string, *match.span("names"))
            yield [
                sentence.text.cut(name.start(), name.start() + len(name[0].rstrip(f" {CITATION}")))
                for name in names
            ]


def _has_results(case: Case, name: str) -> bool:
    """Under its name, the name before a remark in brackets, or the short name in those brackets."""
    rows = [
        (row, table)
        for table in case.tables
        for row in table.grid.rows
        if row.labels and meaning_of(row.labels[0]) == meaning_of(name) and table.values
    ]
    if rows and not any(e.row is row and not e.is_setting for row, table in rows for e in table.values):
        return False
    if any(meaning_of(name) == meaning_of(part) for file in case.folder.files for part in file.parts[-3:-1]):
        return True
    short = re.search(r"\((\S+)\)", name)
    for spelling in (name, *((short[1], name[: short.start()]) if short else ())):
        words = meaning_of(spelling) - DECORATION - {"baseline"}
        for table in case.tables:
            texts = {entry.labels for entry in table.values if not entry.is_setting}
            if any(_mostly(words, meaning_of(text)) for text in (*texts, table.grid.caption * bool(texts))):
                return True
        heard = [item for item in case.glossary.hear(spelling) if item.word.token in words]
        fits = Counter(name for item in heard for name in case.glossary.names_with(item.senses))
        may_be_missing = len(heard) // 2 * (not any(map(str.isdigit, spelling)))
        if max(fits.values(), default=0) >= len(heard) - may_be_missing:
            return True
    return False


def _mostly(words: frozenset[str], label: frozenset[str]) -> bool:
    found = {
        word
        for word in words
        if any(
            word == other or (min(len(word), len(other)) > 2 and word[:3] == other[:3] and word.isalpha())
            for other in label
        )
    }
    return 2 * len(found) >= len(words) and not any(word[0].isdigit() for word in words - found)
