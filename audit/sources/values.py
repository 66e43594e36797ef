"""What a source evaluates to: values, each with the names that say what it is and the way that it came."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from holdsup.audit.report import Evidence
from holdsup.audit.results.documents import as_number
from holdsup.audit.results.records import spelling
from holdsup.audit.vocabulary import CONFIGURATIONS
from holdsup.audit.words import meaning_of, number_token


@dataclass(slots=True, eq=False)
class Value:
    number: float
    #: What the wildcards of its file and pointer stood for, or the group that it sums up.
    names: Mapping[str, object] = field(default_factory=dict)
    #: The objects around it, innermost first, and then its run's settings.
    scopes: tuple[Mapping[str, object], ...] = ()
    file: str = ""
    pointer: str = ""
    #: What it is computed from, with the deciding ones first.
    parts: tuple["Value", ...] = ()
    #: A number that is taken from the paper is known only to within its rounding.
    slack: float = 0.0
    is_printed: bool = False

    def level(self, name: str) -> object:
        """What a filter of this name sees; None if there is no such field."""
        if name in self.names:
            return self.names[name]
        for scope in self.scopes:
            if (found := _field(scope, name)) is not None:
                return self._beside(found)
        return self.file if name == "file" else None

    def _beside(self, found: object) -> object:
        """Of an array that runs parallel to its own, the item at its position."""
        position = self.pointer.rpartition("/")[2]
        if isinstance(found, list) and position.isdecimal() and int(position) < len(found):
            return found[int(position)]
        return found

    def origins(self) -> Iterator["Value"]:
        if self.file:
            yield self
        for part in self.parts:
            yield from part.origins()

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.file, self.pointer, self.number)


def _field(scope: Mapping[str, object], name: str) -> object:
    if name in scope:
        return scope[name]
    outer, separator, inner = name.replace(".", "/").partition("/")
    if separator and isinstance(nested := scope.get(outer), Mapping):
        return _field(nested, inner)
    configurations = (v for k, v in scope.items() if type(v) is dict and _names_a_configuration(str(k)))
    return next((c[name] for c in configurations if name in c), None) if len(scope) < 200 else None


def _names_a_configuration(key: str) -> bool:
    return bool(words := meaning_of(key)) and words <= CONFIGURATIONS | {"parameter", "metadata"}


def as_level(value: object) -> str:
    """The form in which levels are compared, so that `seed=2` picks "2", 2 and 2.0."""
    if isinstance(value, str):
        number = as_number(value) if value[:1].isdigit() or value[:1] in "-." else None
        is_flag = value in ("True", "False", "TRUE", "FALSE")
        return (
            number_token(number)
            if number is not None
            else value.lower()
            if is_flag
            else spelling(value) or value
        )
    return spelling(value)
