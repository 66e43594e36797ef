"""The settings written in a package's scripts. Nothing is run."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from holdsup.audit.code.reading import read_code
from holdsup.audit.code.tracing.modules import Module
from holdsup.audit.folder import Folder, Source
from holdsup.audit.report import Evidence, Location
from holdsup.audit.settings.concepts import OPTIMISERS
from holdsup.audit.settings.literals import (
    NAMING,
    count_of_repeats,
    implied_expressions,
    literals_in,
    name_of,
    named_expressions,
)
from holdsup.audit.settings.parameters import Bindings, bindings_in
from holdsup.core.errors import DamagedFileError

LARGEST_SCRIPT = 1_000_000
MOST_SCRIPTS = 300
_NOTES = (".md", ".txt", ".log", ".json", ".py", ".sbatch", ".slurm")
_IMPLYING = (ast.Compare, ast.BinOp, ast.Call)
_FLAG = re.compile(r"""--([\w-]{1,60})(?:[ =]|["'], ["'])((?:\d+\.?\d*|\.\d+)(?:[eE]-?\d+)?)(?![\w.])""")


class Standing(Enum):
    NAMED = auto()
    #: Named only by its use. It can confirm a stated setting, and refute none.
    IMPLIED = auto()
    #: A parameter's default, where every caller gives another value.
    OVERRIDDEN = auto()


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    value: float
    location: Location
    #: Where it is in a result file. In a script, its place is its line.
    pointer: str = ""
    standing: Standing = Standing.NAMED

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.location.file, self.pointer or f"/{self.location.line}/{self.name}", self.value)

    @property
    def place(self) -> str:
        return (
            f"{self.location.file} {self.pointer}"
            if self.pointer
            else f"{self.location.file}:{self.location.line}"
        )


@dataclass(frozen=True, slots=True)
class Script:
    file: str
    settings: tuple[Setting, ...]
    #: Each optimiser that it makes, as a setting with that name.
    optimisers: tuple[Setting, ...]


def read_scripts(folder: Folder) -> tuple[Script, ...]:
    code = folder.parsed(read_code)
    bound = bindings_in(code)
    scripts = [*(_read_python(module, bound) for module in code.modules), *_read_flags(folder, (".sh",))]
    return tuple(sorted(scripts, key=lambda script: script.file))


def _read_flags(folder: Folder, suffixes: tuple[str, ...]) -> Iterator[Script]:
    for path in [path for path in folder.files if path.suffix in suffixes][:MOST_SCRIPTS]:
        if path.stat().st_size <= LARGEST_SCRIPT:
            with suppress(DamagedFileError):
                yield _read_shell(folder.read(path))


def _read_shell(source: Source) -> Script:
    flags = _FLAG.finditer(source.text)
    return Script(
        source.name, tuple(Setting(m[1], float(m[2]), source.locate(*m.span(2))) for m in flags), ()
    )


def flags_in_notes(folder: Folder) -> tuple[Setting, ...]:
    """The flags of commands that notes, logs and transcripts quote. They may or may not have run."""
    return tuple(flag for script in _read_flags(folder, _NOTES) for flag in script.settings)


def _read_python(module: Module, bound: Bindings) -> Script:
    settings = [
        Setting(name, value, module.locate(literal))
        for name, argument in bound.given.get(module, ())
        for literal, value in literals_in(argument)
    ]
    optimisers: list[Setting] = []
    for node in ast.walk(module.tree):
        for name, expression in named_expressions(node) if isinstance(node, NAMING) else ():
            standing = Standing.OVERRIDDEN if expression in bound.overridden else Standing.NAMED
            settings += _settings(module, name, expression, standing)
            if count := count_of_repeats(name, getattr(node, "iter", expression)):
                place = module.locate(expression)
                settings.append(Setting("number of seeds", count, place, standing=standing))
        for name, expression in implied_expressions(node) if isinstance(node, _IMPLYING) else ():
            settings += _settings(module, name, expression, Standing.IMPLIED)
        made = (
            [node.func]
            if isinstance(node, ast.Call)
            else node.bases
            if isinstance(node, ast.ClassDef)
            else ()
        )
        optimisers += (
            Setting(name_of(each), 1, module.locate(each)) for each in made if name_of(each) in OPTIMISERS
        )
    return Script(module.name, tuple(settings), tuple(optimisers))


def _settings(module: Module, name: str, expression: ast.expr, standing: Standing) -> Iterator[Setting]:
    for literal, value in literals_in(expression) if name else ():
        yield Setting(name, value, module.locate(literal), standing=standing)
