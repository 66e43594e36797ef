"""The figures that a run's two reports print, beside those that the data gives."""

import re
from collections.abc import Iterator

from holdsup.audit.discoveries.rederiving import DiscoveryRun
from holdsup.audit.report import Location
from holdsup.core.study import printing
from holdsup.core.study.hypothesis import Status
from holdsup.core.study.journal import REPORTS

_OPENING = re.compile(r'### (h\d+):|<article id="(h\d+)"')
_FIGURE = re.compile(r"-?\d\.\d\d")


def misprints(run: DiscoveryRun) -> Iterator[tuple[Location, str]]:
    """A report that was edited together with its digest in the journal shows only here."""
    for name in (name for name in REPORTS if name not in run.altered):
        text = run.text_of(name)
        expected = [printing.tally(run.settled, run.settings.proposer), printing.sizes(run.judge.splits)]
        expected += [printing.sensitivity(run.judge.splits)] * (run.judge.rule == "sealed")
        faults = [(1, f'it should say "{words}"') for words in expected if words not in text]
        for line, fault in (*faults, *_wrong_rows(text, run)):
            yield Location(name, line, 1, line, 1), fault
            break


def _wrong_rows(text: str, run: DiscoveryRun) -> Iterator[tuple[int, str]]:
    derived = {t.id: printing.figures_by_part(t) for t in run.settled if t.status is Status.SUPPORTED}
    links = (printing.figures_of_link(link) for link in run.links if link.is_confirmed)
    about = ""
    for number, line in enumerate(text.split("\n"), 1):
        about = opening[1] or opening[2] if (opening := _OPENING.match(line)) else about
        cells = _cells(line)
        if len(cells) >= 6 and " to " in cells[-4] and _FIGURE.fullmatch(cells[-5]):
            id = cells[0] if re.fullmatch(r"h\d+", cells[0]) else about
            parts = derived.get(id, {})
            found = parts.get(cells[0]) or next(reversed(parts.values()), None)
            if tuple(cells[-5:]) != found:
                yield number, f"{id} is printed with {', '.join(cells[-5:])}; {_instead(found)}"
        elif (
            len(cells) == 6
            and _FIGURE.fullmatch(cells[3])
            and tuple(cells[3:5]) != (pair := next(links, None))
        ):
            yield number, f"a link is printed with {', '.join(cells[3:5])}; {_instead(pair)}"


def _cells(line: str) -> list[str]:
    if line.startswith("<tr><td>"):
        return [re.sub("<[^>]*>", "", cell).strip() for cell in line.split("<td>")[1:]]
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]]


def _instead(found: tuple[str, ...] | None) -> str:
    return f"derived again, it has {', '.join(found)}" if found else "derived again, it does not hold"
