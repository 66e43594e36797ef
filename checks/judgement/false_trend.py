"""The text describes a steady trend that the values do not show.

Example: "accuracy rises steadily with depth", where the table goes 0.81, 0.86, 0.79, 0.84. "The loss falls
steadily", where the logged curve ends above where it began.

A trend with a setting is looked for in the tables whose rows vary it. A trend over training is looked for in
the logged curves, which are averaged in fifths so that noise does not count. The claim fails only if no such
series of the measure shows it.

Remedy: describe the shape that the values have.
"""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from holdsup.audit.binding.duels import polarity_of, true_value
from holdsup.audit.case import Case
from holdsup.audit.claims.comparisons import Direction
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.report import Claim, Evidence, Finding, Severity, Verdict
from holdsup.audit.results.facts import Derivation
from holdsup.audit.vocabulary import DECORATION, METRICS, NEGATION, STEPS
from holdsup.audit.words import meaning_of

NAME = "false-trend"
MODE = "over-interpretation"
#: A step against the trend counts when it is this share of the series' range.
SETBACK = 0.15
_STEADILY = r"steadily|monotonically|continuously"
_MOVES = (
    r"(?P<HIGHER>increas\w+|ris(?:es?|ing)|rose|grows?|climbs?)|(?P<LOWER>decreas\w+|f[ae]lls?|drops?|declines?)"
    r"|(?P<BETTER>improves?|improved)|(?P<WORSE>degrades?|worsens?)"
)
_TREND = re.compile(rf"\b(?:(?:{_STEADILY}) )?(?:{_MOVES})(?: (?:{_STEADILY}))?\b", re.IGNORECASE)
_REVERSED = re.compile(r"\b(?:decreas|lower|smaller|fewer|less|reduc)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Series:
    name: str
    measure: str
    values: Sequence[float]
    evidence: tuple[Evidence, ...]

    def goes(self, direction: Direction) -> bool:
        steps = [direction.sign(polarity_of(self.measure)) * (b - a) for a, b in pairwise(self.values)]
        return sum(steps) >= 0 and min(steps) >= -SETBACK * (max(self.values) - min(self.values))


def check(case: Case) -> Iterator[Claim | Finding]:
    for sentence in case.sentences:
        string = sentence.text.string
        for trend in _TREND.finditer(string) if re.search(_STEADILY, string) else ():
            is_denied = re.search(rf"\b(?:{NEGATION})\b", string[: trend.start()], re.IGNORECASE)
            if re.search(_STEADILY, trend[0]) and sentence.reports_own_work and not is_denied:
                yield from _judge(case, sentence, trend)


def _judge(case: Case, sentence: Sentence, trend: re.Match[str]) -> Iterator[Claim | Finding]:
    subject = meaning_of(" ".join(trend.string[: trend.start()].split()[-4:]))
    rest = re.split(r"[,;:(]", trend.string[trend.end() :])[0]
    is_over_training = not re.search(r"\b(?:with|as|from)\b", rest) or meaning_of(rest) & (STEPS | {"train"})
    found = (
        _curves(case) if is_over_training else _columns(case, meaning_of(rest), bool(_REVERSED.search(rest)))
    )
    series = [one for one in found if (heads := meaning_of(one.measure) & METRICS) and heads <= subject]
    direction, text = Direction[trend.lastgroup or ""], sentence.text.cut(*trend.span())
    if not series or not direction.sign(polarity_of(series[0].measure)):
        return
    showing = [one for one in series if one.goes(direction)]
    shown = (showing or series)[0]
    reason = f"{shown.name} goes {', '.join(f'{value:.4g}' for value in shown.values)}"
    if not showing:
        yield Claim("trend", str(text), text.location, Verdict.CONTRADICTED, reason, shown.evidence)
        yield Finding(
            NAME, Severity.WARNING, f'the text says "{text}"; {reason}', text.location, (), shown.evidence
        )
    elif len(showing) == len(series) and shown.evidence:
        yield Claim("trend", str(text), text.location, Verdict.SUPPORTED, reason, shown.evidence)


def _curves(case: Case) -> Iterator[_Series]:
    for fact in case.results.facts:
        count = len(fact.samples)
        if fact.derivation is Derivation.FINAL and count >= 5 and fact.value == fact.samples[-1]:
            fifths = [statistics.fmean(fact.samples[n * count // 5 : (n + 1) * count // 5]) for n in range(5)]
            yield _Series(f"in fifths, {fact.file} {fact.pointer}", fact.metric, fifths, fact.evidence)


def _columns(case: Case, varied: frozenset[str], is_reversed: bool) -> Iterator[_Series]:
    """The columns of tables whose rows give rising values of a setting that the sentence names."""
    for table in case.tables:
        for column in table.grid.columns:
            cells = {}
            for entry, cell in table.values.items():
                level = re.fullmatch(r"\D*?(\d*\.?\d+)\D*", " ".join(entry.row.labels[-1:]))
                if entry.column is column and level and (entry.row.words - DECORATION) & varied:
                    cells[entry.row.labels[:-1], float(level[1])] = cell
            for outer in dict.fromkeys(outer for outer, _ in cells):
                ordered = [cells[key] for key in sorted(cells, reverse=is_reversed) if key[0] == outer]
                if len(ordered) > 2:
                    measure = " ".join((column.name, *(fact.metric for fact in ordered[0].facts[:1])))
                    evidence = tuple(item for cell in ordered for item in cell.evidence[:1])
                    name = f'"{column.name}" in {table.grid.table.name}'
                    yield _Series(name, measure, list(map(true_value, ordered)), evidence)
