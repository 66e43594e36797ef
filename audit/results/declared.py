"""What the user has declared: the paper's names for runs, and which way a measure is better."""

import json
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from holdsup.audit.options import Config
from holdsup.audit.report import NotChecked
from holdsup.audit.results.aliases import Aliases
from holdsup.audit.words import meaning_of, tokens_of


def declared_direction(measure: str, directions: Mapping[str, int]) -> int:
    """A direction for "score" holds for `val_score` too, unless that has one of its own."""
    fitting = [name for name in directions if meaning_of(name) and meaning_of(name) <= meaning_of(measure)]
    return directions[max(fitting, key=lambda name: len(meaning_of(name)))] if fitting else 0


def with_names(found: Aliases, logged: Collection[str], config: Config) -> tuple[Aliases, list[NotChecked]]:
    """The aliases, in which a declared label stands for its run alone; and the runs that no log has."""
    if not config.names:
        return found, []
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


def name_advice(label: str) -> str:
    line = f'{_quoted(label)} = "ITS_NAME_IN_THE_LOGS"'
    return f"if its run has another name, add {line} under [names] in holdsup.toml"


def direction_advice(measure: str) -> str:
    line = f'{_quoted(measure)} = "higher" or "lower"'
    return f"it is not known which way is better; add {line} under [directions] in holdsup.toml"


def _quoted(key: str) -> str:
    return json.dumps("".join(filter(str.isprintable, key)).strip(), ensure_ascii=False)
