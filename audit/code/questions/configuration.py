"""The value that a switch or a weight had in the runs, as far as the package shows."""

import ast
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from holdsup.audit.code.questions.name_uses import spelt_name, uses_of
from holdsup.audit.code.questions.names import words_in
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, alternatives
from holdsup.audit.code.vocabulary import BASELINE_WORDS, SWITCHES_OFF
from holdsup.audit.folder import Folder
from holdsup.audit.report import Location
from holdsup.audit.vocabulary import CONFIGURATIONS
from holdsup.core.errors import DamagedFileError

LARGEST_CONFIGURATION = 100_000
#: One scalar of YAML, JSON or TOML. Its nesting is of no use here, since code is matched by the last key.
_ENTRY = re.compile(r"""\b(\w{1,60})["']?[ \t]*[:=][ \t]*([\w.+-]{1,30})""")
_TRUTH = {"true": 1.0, "yes": 1.0, "on": 1.0, "false": 0.0, "no": 0.0, "off": 0.0}


@dataclass(frozen=True, slots=True)
class Entry:
    #: A switch is 0 or 1. None if it is not a number.
    value: float | None
    location: Location


@dataclass(frozen=True, slots=True, eq=False)
class Configuration:
    entries: Mapping[str, Sequence[Entry]]
    #: The text of the package's shell scripts.
    commands: str

    def of_runs(self, folders: Set[str]) -> "Configuration":
        """Where these runs' folders set a key, what other files say of it does not count."""
        entries = {
            key: [each for each in found if each.location.file.rpartition("/")[0] in folders] or found
            for key, found in self.entries.items()
        }
        return Configuration(entries, self.commands)

    def always(self, code: Code, values: Sequence[Value], name: str, wanted: float) -> Entry | None:
        """Where it is set to the wanted value, if it had no other wherever this code ran."""
        options = {option: None for value in values for option in alternatives(value)}
        found = [entry for option in options for entry in self._entries_of(option, name)]
        if not found or any(entry.value != wanted for entry in found):
            return None
        if sum(module.text.replace("-", "_").count(f"__{name}") for module in code.modules if name) > 1:
            return None  # A script of the package passes the flag to another.
        is_configured = any(not entry.location.file.endswith((".py", ".ipynb")) for entry in found)
        # Code that was not followed may set it otherwise.
        for _, written in uses_of(code, name).writes:
            is_other = isinstance(written, ast.Constant) and written.value != wanted and not is_configured
            if is_other or not (isinstance(written, ast.Constant) or spelt_name(written)):
                return None
        return found[0]

    def _entries_of(self, value: Value, name: str) -> Sequence[Entry]:
        key = value.name if value.kind is Kind.OPTION else spelt_name(value.node) or name
        if value.kind is Kind.LITERAL and isinstance(value.literal, int | float):
            return [Entry(float(value.literal), value.location), *self.entries.get(name, ())]
        is_looked_up = value.kind in (Kind.OPTION, Kind.ITEM, Kind.ATTRIBUTE) or value.name == "get"
        if is_looked_up and key in self.entries:
            return self.entries[key]
        return [Entry(self._default_of(value) if value.kind is Kind.OPTION else None, value.location)]

    def _default_of(self, option: Value) -> float | None:
        """Only a script that starts the program without the flag shows that the default was used."""
        program = option.context.module.name.rpartition("/")[2]
        if (
            program not in self.commands
            or option.name in self.commands.replace("-", "_")
            or "$@" in self.commands
        ):
            return None
        default = (
            option.inputs[0].literal if option.inputs else False if "store_true" in option.quote else None
        )
        return float(default) if isinstance(default, int | float) else None


def read_configuration(folder: Folder) -> Configuration:
    entries: dict[str, list[Entry]] = defaultdict(list)
    commands = []
    for path in folder.files:
        if (
            path.suffix.lower() == ".sh" or _is_configuration(folder, path)
        ) and path.stat().st_size <= LARGEST_CONFIGURATION:
            try:
                source = folder.read(path)
            except DamagedFileError:
                continue
            if path.suffix.lower() == ".sh":
                commands.append(source.text)
                continue
            for match in _ENTRY.finditer(source.text):
                entries[match[1]].append(Entry(_number(match[2]), source.locate(*match.span())))
    return Configuration(dict(entries), "\n".join(commands))


def _is_configuration(folder: Folder, path: Path) -> bool:
    """Of the method, that is: a baseline's or an ablation's is meant to switch things off."""
    words = words_in(folder.name_of(path))
    is_named = path.suffix.lower() in (".yaml", ".yml") or (
        path.suffix.lower() in (".json", ".toml") and bool(words & CONFIGURATIONS)
    )
    return is_named and not words & (BASELINE_WORDS - {"base"} | SWITCHES_OFF | {"ablation"})


def _number(text: str) -> float | None:
    try:
        return _TRUTH[text.lower()] if text.lower() in _TRUTH else float(text)
    except ValueError:
        return None
