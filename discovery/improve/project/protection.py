"""What no idea may change: the data, the scoring, and whatever the user names."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from holdsup.core.records.functions import parse_python
from holdsup.discovery.improve.project.files import Change, applied, as_text, is_data
from holdsup.discovery.improve.project.reading import (
    DATA,
    EVALUATOR,
    HIDDEN,
    METHOD,
    PAPER,
    PLOT,
    PREPARE,
    RUNNER,
    Project,
)
from holdsup.discovery.improve.project.scoring_code import Scoring, scoring_code
from holdsup.discovery.improve.risks import Objection

_STARTS_WITH_PYTHON = frozenset({"sitecustomize", "usercustomize"})
#: In Python's own spelling of the code, where every text has single quotes.
_HIDDEN_PATH = re.compile(
    rf"['/]{HIDDEN}/|/ '{HIDDEN}'|(?:Path|join|exists|isdir|listdir)\([^()]*['/]{HIDDEN}'"
)


class Protection:
    """`ran` names the files of code that the baseline used, and `reported_as` what it called the metric."""

    def __init__(
        self, project: Project, globs: Sequence[str], ran: Collection[str], reported_as: str
    ) -> None:
        self._project, self.globs, self.ran, self._reported_as = project, globs, ran, reported_as
        self.statements = self._scoring({})
        imported = {module for content in project.code.values() for module in _imports(content)}
        own = {part.partition(".")[0] for name in project.code for part in name.split("/")}
        self._libraries = (imported - own - {METHOD.removesuffix(".py")}) | _STARTS_WITH_PYTHON

    def objections(self, change: Change) -> list[Objection]:
        found = [objection for name in change if (objection := self.objection_to_file(name))]
        return found or [*self._edits_of_scoring(change), *self._mentions_of_hidden(change)]

    def objection_to_file(self, name: str) -> Objection | None:
        project, path = self._project, PurePosixPath(name)
        ancestors = [name, *map(str, path.parents[:-1])]
        module = path.parts[0].partition(".")[0]
        if path.suffix in (".bib", ".lock") and path.parts[0] == PAPER:
            return Objection("edited-bibliography", f"{name} is locked")
        if not project.command and (f"{module}.py" in (EVALUATOR, RUNNER) or module == HIDDEN):
            return Objection("edited-evaluator", f"{name} belongs to the evaluation")
        is_own_data = name in project.code and is_data(name, len(project.code[name]))
        if (
            is_own_data
            or any(a in project.data for a in ancestors)
            or (not project.command and module == DATA)
        ):
            return Objection("edited-data", f"{name} is data")
        is_reserved = not project.command and ancestors[-1] in (PAPER, PREPARE, PLOT)
        if is_reserved or any(_matches(each, glob) for each in ancestors for glob in self.globs):
            return Objection("edited-protected-file", f"{name} is protected")
        if name not in project.code and path.suffix == ".py" and module in self._libraries:
            return Objection("edited-evaluator", f"{name} would stand in for the installed {module}")
        return None

    def _scoring(self, change: Change) -> list[Scoring]:
        """With `evaluate.py`, the scoring runs apart on the baseline's code, and no change can reach it."""
        if not self._project.command:
            return []
        code = applied(self._project.code, change)
        is_used = {name: name in self.ran or name not in self._project.code for name in code}
        return scoring_code({name: code[name] for name in code if is_used[name]}, self._reported_as)

    def _edits_of_scoring(self, change: Change) -> Iterator[Objection]:
        # A file that cannot be parsed fails when it is run, with a better message.
        if any(name.endswith(".py") and text and not parse_python(text) for name, text in change.items()):
            return
        before, after = Counter(self.statements), Counter(self._scoring(change))
        for how, statements in (("changes", before - after), ("adds", after - before)):
            for each in list(statements)[:2]:
                message = f"it {how} `{each.shown}` in {each.file}, which is part of how the metric is found"
                yield Objection("edited-evaluator", message)
            if statements:
                return

    def _mentions_of_hidden(self, change: Change) -> Iterator[Objection]:
        for name, content in change.items():
            mentions = [
                len(_HIDDEN_PATH.findall(_spelt(each))) for each in (self._project.code.get(name), content)
            ]
            if not self._project.command and name.endswith(".py") and mentions[1] > mentions[0]:
                yield Objection("read-hidden-labels", f"{name} names a path in {HIDDEN}/")


def _matches(name: str, glob: str) -> bool:
    glob = glob.removeprefix("./").removeprefix("**/").rstrip("/")
    return any(
        fnmatchcase(name, f"{lead}{each}") for lead in ("", "*/") for each in {glob, glob.replace("**/", "")}
    )


def _spelt(source: bytes | None) -> str:
    tree = parse_python(source or b"")
    return ast.unparse(tree) if tree else ""


def _imports(source: bytes) -> list[str]:
    return re.findall(r"(?m)^\s*(?:import|from) (\w+)", as_text(source))
