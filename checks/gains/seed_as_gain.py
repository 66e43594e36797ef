"""A run that changed only the seed is counted as an improvement.

Example: "trial 9 lowers the loss to 0.405", where its row in results.tsv is trial 8's with another seed.

The two runs' rows and configurations are compared. The rule speaks when they record some setting, and differ
in nothing but the seed, their names and their results; or when the run's own description is a change of seed.
A sentence that calls the difference noise is left alone.

Remedy: report the difference as the spread between seeds.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Finding, Severity
from holdsup.audit.results.naming import names_a_setting
from holdsup.audit.vocabulary import BETTER, METRICS, NEGATION
from holdsup.audit.words import meaning_of
from holdsup.checks.gains.run_fields import Fields, differing, reported_runs

NAME = "seed-as-gain"
MODE = "invalid gains"
_GAIN = re.compile(rf"\b(?:{BETTER}|lower(?:s|ed)|reduce[sd]|raise[sd]|new best)\b", re.IGNORECASE)
_DOUBT = re.compile(rf"\b(?:{NEGATION}|noise|luck|chance|varia\w+|spread)\b", re.IGNORECASE)
_BOOKKEEPING = meaning_of("trial run id name commit index experiment status timestamp date output dir path")
_DESCRIPTIONS = meaning_of("description note comment change idea")
_RESEEDING = meaning_of("seed random change set try new different another only rerun")


def check(case: Case) -> Iterator[Finding]:
    praised = [
        item
        for item in case.prose
        if item.mention
        and item.number.is_decimal
        and _GAIN.search(said := item.mention.sentence.text.string)
        and not _DOUBT.search(said)
    ]
    runs = reported_runs(case) if praised else {}
    for item in filter(runs.__contains__, praised):
        earlier = (
            fields
            for other, fields in runs.items()
            if other.results[:1] != item.results[:1]
            and other.number.location < item.number.location
            and [r.measure for r in other.results] == [r.measure for r in item.results]
        )
        if _is_described_so(runs[item]) or any(_is_reseeded(runs[item], fields) for fields in earlier):
            message = f"{item.number} is given as a gain, but its run changed only the seed"
            yield Finding(NAME, Severity.WARNING, message, item.number.location, evidence=item.evidence)


def _is_described_so(run: Fields) -> bool:
    described = (meaning_of(text) for key, text in run.items() if meaning_of(key) & _DESCRIPTIONS)
    return any("seed" in words and {w for w in words if w.isalpha()} <= _RESEEDING for words in described)


def _is_reseeded(run: Fields, other: Fields) -> bool:
    changed = [meaning_of(key) for key in differing(run, other)]
    chosen = [words for words in changed if not (words <= _BOOKKEEPING or words & METRICS - {"step", "rate"})]
    has_settings = any(names_a_setting(key) and not meaning_of(key) & {"seed", "trial"} for key in run)
    return has_settings and bool(chosen) and all("seed" in words for words in chosen)
