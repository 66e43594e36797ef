"""No script in the package makes a figure that the paper shows.

Example: plot.py saves loss.png and accuracy.png, and the paper also includes robustness.png.

The rule speaks only where the package's code makes at least half of the paper's figures, and all of the code
was read. Diagrams, known by names such as "overview", are drawn by hand and left out. A plot of typed-in
values is an unmeasured-result, and a figure that is absent is a missing-figure.

Remedy: add the script, or remove the figure.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from holdsup.audit.case import Case
from holdsup.audit.code.reading import read_code
from holdsup.audit.code.tracing.modules import Module
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict

NAME = "unscripted-figure"
MODE = "experiments never run"
_DRAWN = re.compile(
    r"overview|architect|diagram|pipeline|teaser|method|framework|schem|logo|flow", re.IGNORECASE
)
_ENDING = re.compile(r"\.(?:png|pdf|jpe?g|svg|eps|\*)$")


def check(case: Case) -> Iterator[Claim | Finding]:
    code = case.folder.parsed(read_code)
    figures = [figure for figure in case.paper.figures if figure.exists and not _DRAWN.search(figure.path)]
    if not figures or code.not_checked:
        return
    patterns = set(_names(code.modules))
    stems = {figure: _ENDING.sub("", PurePosixPath(figure.path).name.lower()) for figure in figures}
    unmade = [f for f in figures if not any(fnmatchcase(stems[f], pattern) for pattern in patterns)]
    if unmade and 2 * len(unmade) <= len(figures):
        places = [
            Related(f.location, f"no script writes {f.path}, although the code makes others") for f in unmade
        ]
        for figure, place in zip(unmade, places, strict=True):
            yield Claim("figure", figure.path, figure.location, Verdict.UNSUPPORTED, place.message)
        yield Finding(NAME, Severity.WARNING, places[0].message, places[0].location, tuple(places[1:]))


def _names(modules: Sequence[Module]) -> Iterator[str]:
    """Every string that could be a file's name, with * for what is filled in."""
    for node in (node for module in modules for node in ast.walk(module.tree)):
        if isinstance(node, ast.JoinedStr):
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "*" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            text = re.sub(r"\{[^{}]*\}|%[sd]", "*", node.value)
            text = re.sub(r"^(?=[_-])|(?<=[_-])$", "*", text)  # It is joined to something.
        else:
            continue
        stem = _ENDING.sub("", text.rpartition("/")[2].lower())
        if re.fullmatch(r"[\w*. -]{3,120}", stem) and re.search(r"[a-z]{3}", stem) and stem.count("*") < 6:
            yield stem
