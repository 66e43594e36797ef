"""The paper describes a component that no recorded run executed.

Example: "we add an adaptive gate", and no run ever entered `AdaptiveGate.forward`.

A function or class is taken for a component if its name has two or more words, and the paper uses them
together for its own work. It is not reported if anything named like it did execute, or if a keyword argument
of that name may do the job instead. Nothing is checked unless every reported result comes from a recorded
run that was watched to its end, nor where a compiler such as numba may run functions unseen.

Remedy: call the component and run again, or take it out of the paper.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from holdsup.audit.case import Case
from holdsup.audit.code.vocabulary import COMPONENT_NOUNS
from holdsup.audit.folder import Folder
from holdsup.audit.paper.text import Text
from holdsup.audit.provenance.ledger import Ledger, read_ledger
from holdsup.audit.report import Claim, Finding, Location, NotChecked, Related, Severity, Verdict
from holdsup.audit.vocabulary import CONTAINERS, METRICS, NEGATION
from holdsup.audit.words import meaning_of, split_words, tokens_of
from holdsup.checks.code import inactive_component
from holdsup.checks.provenance.reliance import resting_on
from holdsup.core.errors import DamagedFileError
from holdsup.core.records.functions import Definition, Function, definitions, parse_python

NAME = "never-executed"
MODE = "method differs from code"
_COMPILER = re.compile(r"\bnumba\b|\btriton\b|torch\.(?:compile|jit\.script)|tf\.function|\btaichi\b")
_DISOWNED = re.compile(rf"\b(?:{NEGATION}|instead of|rather than|unlike|omit\w*|remov\w+)\b", re.IGNORECASE)
_OWN_SECTION = re.compile(r"\b(?:method(?:s|ology)?|approach|architecture|implementation)\b", re.IGNORECASE)
_VERBS = meaning_of("apply compute calculate get make build create do")
_CHORES = meaning_of("plot save load print parse write read download test train run evaluate set main")
_GENERIC = (
    CONTAINERS | (METRICS - {"loss"}) | meaning_of("model method baseline standard deviation seed random")
)


@dataclass(frozen=True, slots=True)
class _Component:
    name: str
    words: tuple[str, ...]
    location: Location
    has_run: bool


def check(case: Case) -> Iterator[Claim | Finding | NotChecked]:
    ledger = case.folder.parsed(read_ledger)
    if not any(recorded.run.execution for recorded in ledger.runs):
        return
    trees = dict(_recorded_code(case.folder, ledger))
    if doubt := _doubt(case, ledger, list(trees)):
        yield NotChecked("which functions executed", doubt)
        return
    components = [item for file, tree in trees.items() for item in _components(ledger, file, tree)]
    in_use = [set(component.words) for component in components if component.has_run]
    in_use += [set(tokens_of(keyword)) for tree in trees.values() for keyword in _keywords_in_use(tree)]
    for words, component in {component.words: component for component in reversed(components)}.items():
        is_idle = _is_distinctive(words) and not any(set(words) <= used for used in in_use)
        if is_idle and (phrase := _description(case, words)) and not _is_reported(case, words):
            reason = f'the paper describes "{phrase}", but no recorded run executed {component.name}'
            yield Claim("component", phrase.string, phrase.location, Verdict.UNSUPPORTED, reason)
            related = Related(component.location, f"{component.name} is defined here")
            yield Finding(NAME, Severity.WARNING, reason, phrase.location, (related,))


def _is_reported(case: Case, words: tuple[str, ...]) -> bool:
    """Whether reading the code has already shown this component to be idle."""
    claims = (item for item in inactive_component.check(case) if isinstance(item, Claim))
    return any(set(tokens_of(claim.text)) >= set(words) - COMPONENT_NOUNS for claim in claims)


def _recorded_code(folder: Folder, ledger: Ledger) -> Iterator[tuple[str, ast.Module]]:
    recorded = {run.name_of(source) for run in ledger.runs for source in run.run.sources}
    for path in folder.files:
        if path.suffix == ".py" and folder.name_of(path) in recorded:
            try:
                tree = parse_python(folder.read(path).text)
            except DamagedFileError:
                continue
            if tree:
                yield folder.name_of(path), tree


def _doubt(case: Case, ledger: Ledger, files: list[str]) -> str | None:
    if ledger.not_checked:
        return "a run record could not be read"
    for file in resting_on(case):
        if not (origin := ledger.origin(file)) or not origin.run.run.execution:
            return f"{file} does not come from a recorded Python process"
    for recorded in ledger.runs:
        run = recorded.run
        if run.execution and not run.execution.is_complete and (run.status == 0 or run.outputs):
            return f"a process of {recorded} could not be watched to its end"
    for file in files:
        if compiler := _COMPILER.search(case.folder.read(case.folder.root / file).text):
            return f"{file} uses {compiler[0]}, which runs functions unseen"
    return None


def _components(ledger: Ledger, file: str, tree: ast.Module) -> Iterator[_Component]:
    """A name counts as executed in whichever file it ran, since code gets moved and copied."""
    executions = (recorded.run.execution for recorded in ledger.runs)
    executed = {name for seen in executions if seen for names in seen.functions.values() for name in names}
    for name, node in definitions(tree):
        entries = [name] if isinstance(node, Function) else [f"{name}.{m}" for m in _working_methods(node)]
        words = tuple(word for word in tokens_of(node.name) if word not in _VERBS)
        column = node.col_offset + 1
        place = Location(
            file, node.lineno, column, node.lineno, len(ledger.folder.line(file, node.lineno)) + 1
        )
        yield _Component(name, words, place, not entries or not executed.isdisjoint(entries))


def _working_methods(node: Definition) -> list[str]:
    """Building a layer is not using it. A class with nothing but a constructor may work through its base."""
    methods = [part.name for part in node.body if isinstance(part, Function)]
    return [name for name in methods if not name.startswith("__") or name == "__call__"] or methods


def _keywords_in_use(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        is_off = (
            isinstance(node, ast.keyword) and isinstance(node.value, ast.Constant) and not node.value.value
        )
        if isinstance(node, ast.keyword) and node.arg and not is_off:
            yield node.arg


def _is_distinctive(words: tuple[str, ...]) -> bool:
    return len(words) > 1 and words[0] not in _CHORES and not set(words) <= _GENERIC


def _description(case: Case, words: tuple[str, ...]) -> Text | None:
    for sentence in case.sentences:
        is_own = sentence.is_ours or any(map(_OWN_SECTION.search, sentence.passage.headings[-2:]))
        spoken = split_words(sentence.text.string) if is_own else []
        for start in range(len(spoken) - len(words) + 1):
            run = spoken[start : start + len(words)]
            if tuple(word.token for word in run) == words:
                is_disowned = _DISOWNED.search(sentence.text.string, 0, run[0].start)
                if sentence.reports_own_work and not is_disowned:
                    return sentence.text.cut(run[0].start, run[-1].end)
    return None
