"""What holdsup can tell a reviewer that would take it long to work out."""

import ast
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from pathlib import PurePosixPath

from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.code.method.idle_networks import never_called
from holdsup.audit.code.questions.name_uses import uses_of
from holdsup.audit.code.questions.training import backward_calls, objectives
from holdsup.audit.code.reading import Code
from holdsup.audit.review.files import CODE, Files
from holdsup.audit.words import meaning_of, tokens_of
from holdsup.core.model import ToolError
from holdsup.core.model.content import Json

MOST_RESTATEMENTS, MOST_PLACES = 25, 20
_SETTINGS = (".yaml", ".yml", ".toml", ".cfg", ".ini")


def restatements(words: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences that share most of the words, with rare words and numbers counting most."""
    meanings = [meaning_of(sentence.text.string) for sentence in sentences]
    counts = Counter(token for meaning in meanings for token in meaning)
    weights = {
        token: math.log(1 + len(meanings) / counts[token]) for token in meaning_of(words) if counts[token]
    }
    scores = [sum(weights.get(token, 0) for token in meaning) for meaning in meanings]
    best = sorted(range(len(scores)), key=lambda n: -scores[n])[:MOST_RESTATEMENTS]
    return [sentences[n] for n in best if scores[n] > 0.45 * sum(weights.values())]


def files_of_run(files: Files, run: str) -> list[str]:
    """The scripts and settings in a run's folder, or named after it: `run_3.py` beside `run_3/`."""
    folder, own = PurePosixPath(run), []
    for name in files.paths:
        path = PurePosixPath(name)
        is_settings = path.suffix in _SETTINGS or meaning_of(path.stem) & meaning_of("config args params")
        is_its = path.is_relative_to(folder) if folder.name else path.parent == folder
        if (is_its or tokens_of(path.stem) == tokens_of(folder.name)) and (
            path.suffix in CODE or is_settings
        ):
            own.append(name)
    return own


def differences(files: Files, first: str, second: str) -> Iterator[str]:
    """Between two files, or between the scripts and settings of two runs, paired by their names."""
    ours, theirs = ([run] if run in files.paths else files_of_run(files, run) for run in (first, second))
    if not (ours and theirs):
        raise ToolError(f"{second if ours else first} is neither a file, nor a run with scripts or settings")
    from rapidfuzz.process import extractOne

    for name in ours:
        other, *_ = extractOne(name.replace(first, second), theirs) or theirs[:1]
        lines = unified_diff(files.lines(name), files.lines(other), name, other, n=1, lineterm="")
        yield from [line[:240] for line in lines] or [f"{name} and {other} are the same"]


def code_overview(code: Code) -> Json:
    return {
        "scripts_that_nothing_imports": [m.name for m in code.modules if m not in code.imported][:100],
        "never_called": [
            f"{f.site.location.file}:{f.site.location.line}: {f.message}" for f in never_called(code)
        ][:MOST_PLACES],
        "not_read": [f"{item.subject}: {item.reason}" for item in code.not_checked][:MOST_PLACES],
    }


def about_name(code: Code, name: str) -> Json:
    """Where a variable, option, attribute, function or class is set or defined, and what becomes of it."""
    uses, reached = uses_of(code, name), code.derived(objectives)
    defined = [each for each in code.definitions if each.name == name]
    layers = (
        call
        for call in code.calls([""])
        if call.receiver and name in (call.receiver.name, call.receiver.label)
    )
    # Of what is called, it is the output that matters.
    values = [*layers, *(each.result for each in code.invocations if each.name == name)]
    values = values or [each.value for each in code.assignments if each.name == name]
    feeds: dict[str, bool] = {}
    for value in values if backward_calls(code) else ():
        place = f"{value.location.file}:{value.location.line}"
        feeds[place] = feeds.get(place, False) or value in reached
    return {
        "set_to": [
            f"{module.name}:{module.locate(node).line}: {ast.unparse(node)[:100]}"
            for module, node in uses.writes
        ][:MOST_PLACES],
        "is_read": uses.is_read,
        "is_called": {
            f"{each.location.file}:{each.location.line}": each.node in code.reachable
            or name in code.mentioned
            for each in defined[:MOST_PLACES]
        },
        "reaches_a_loss": dict(list(feeds.items())[:MOST_PLACES]),
        "caveat": "This is static analysis of Python. Read the lines before you rely on it.",
    }
