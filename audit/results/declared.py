"""What the user has declared: the paper's names for runs, and which way a measure is better."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from holdsup.audit.options import Config
from holdsup.audit.report import NotChecked
from holdsup.audit.results.aliases import Aliases
from holdsup.audit.results.facts import Fact
from holdsup.audit.words import meaning_of, tokens_of


def with_directions(facts: list[Fact], directions: Mapping[str, int]) -> list[Fact]:
    """A direction for "score" holds for `val_score` too, unless that has one of its own."""
    if not directions:
        return facts
    by_words = sorted(((meaning_of(name), way) for name, way in directions.items()), key=lambda d: -len(d[0]))

    def better(fact: Fact) -> int:
        return next((way for words, way in by_words if words and words <= meaning_of(fact.metric)), 0)

    return [replace(fact, better=better(fact)) for fact in facts]


def with_names(found: Aliases, facts: Sequence[Fact], config: Config) -> tuple[Aliases, list[NotChecked]]:
    """The aliases, in which a declared label stands for its run alone; and the runs that no log has."""
    if not config.names:
        return found, []
    logged = dict.fromkeys(name for fact in facts for name in fact.names)
    declared = set(map(meaning_of, config.names))
    aliases = {
        name: [s for s in spellings if meaning_of(s) not in declared] for name, spellings in found.items()
    }
    unknown = []
    for label, run in config.names.items():
        names = [name for name in logged if tokens_of(name) == tokens_of(PurePosixPath(run).name)]
        for name in names:
            aliases.setdefault(name, []).append(label)
        if not names:
            unknown.append(
                NotChecked(config.file, f'"{label}" is said to be {run}, a name that no result has')
            )
    return aliases, unknown


def naming_advice(label: str) -> str:
    return f'to name it, add {_quoted(label)} = "ITS_NAME_IN_THE_LOGS" under [names] in holdsup.toml'


def direction_advice(measure: str) -> str:
    line = f'{_quoted(measure)} = "higher" or "lower"'
    return f"it is not known which way is better; add {line} under [directions] in holdsup.toml"


def _quoted(key: str) -> str:
    return json.dumps("".join(filter(str.isprintable, key)).strip(), ensure_ascii=False)
