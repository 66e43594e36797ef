"""Find the statements that report a metric, compute it, or choose the labels that it is computed on.

From each statement that prints or writes the metric's name, values are followed back through variables and
the project's own functions, as far as the model's predictions. Training is left out, so it can be changed.
"""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeGuard

from holdsup.audit.words import meaning_of
from holdsup.core.records.contents import is_source
from holdsup.core.records.functions import Function, definitions, parse_python
from holdsup.discovery.improve.project.files import Files, as_text

_TALLIES = meaning_of("correct wrong total hit count n tp fp fn tn score metric result error residual stat")
_SCORERS = meaning_of("evaluate score metric test validate")
_HELD_OUT = meaning_of("test validation dev holdout")
_LABELS = meaning_of("y label target truth true gold")
_SELECTIONS = meaning_of("idx index indices row mask loader set dataset")
_SPLIT_SETTING = re.compile(
    r"\b(?:test|val|valid|validation|holdout)(?:[-_]set)?[-_](?:size|split|frac\w*|ratio|share|path|file)\b",
    re.IGNORECASE,
)
_TRAINING = frozenset({"fit", "partial_fit", "fit_transform", "backward", "step", "train", "minimize"})
_PREDICTING = re.compile(r"(?:fit_)?(?:predict|transform)\w*|decision_function|forward|model|net|[A-Z]\w*")
_NOT_REPORTING = re.compile(r"add_argument|plot|(?:set_)?(?:[xy]label|title)|legend")


@dataclass(frozen=True, slots=True)
class Scoring:
    file: str
    #: The function that it is in, or nothing.
    scope: str
    #: Without layout, and with `...` for the parts that are the method's.
    text: str
    #: Its first line, as the user would know it.
    shown: str = field(compare=False)


@dataclass(eq=False)
class _Scope:
    file: str
    name: str
    node: ast.Module | Function
    statements: list[ast.stmt]

    @property
    def trains(self) -> bool:
        calls = {_callee(node) for node in ast.walk(self.node) if isinstance(node, ast.Call)}
        calls -= {"train"} if "eval" in calls else set()  # It only switches PyTorch's mode back.
        return "train" in meaning_of(self.name) or not _TRAINING.isdisjoint(calls)


def scoring_code(code: Files, metric: str) -> list[Scoring]:
    """In a language other than Python, these are just the lines that name the metric or a split's size."""
    tracer, found = _Tracer(metric), []
    for name, content in code.items():
        if name.endswith(".py") and (tree := parse_python(content)):
            tracer.add(name, tree)
        elif is_source(name) or name.endswith(".json"):
            lines = (line.strip().rstrip(",") for line in as_text(content).splitlines())
            found += [
                Scoring(name, "", line, line[:200])
                for line in lines
                if line[:1] != "#" and (_SPLIT_SETTING.search(line) or tracer.is_named_in(line))
            ]
    return found + tracer.trace()


class _Tracer:
    def __init__(self, metric: str) -> None:
        self._in_full = meaning_of(metric)
        self._metric = self._in_full - _HELD_OUT or self._in_full
        self._scopes: list[_Scope] = []
        self._functions: defaultdict[str, list[_Scope]] = defaultdict(list)
        self._found: dict[ast.AST, _Scope] = {}
        self._followed: set[tuple[_Scope, str]] = set()

    def add(self, file: str, tree: ast.Module) -> None:
        self._scopes.append(_Scope(file, "", tree, list(_statements(tree))))
        for name, node in definitions(tree):
            if isinstance(node, Function):
                self._scopes.append(scope := _Scope(file, name, node, list(_statements(node))))
                self._functions[node.name].append(scope)

    def is_named_in(self, text: str) -> bool:
        return self._metric <= meaning_of(text[:300])

    def trace(self) -> list[Scoring]:
        everything = [(scope, statement) for scope in self._scopes for statement in scope.statements]
        reports = [each for each in everything if self._reports(each[1])]
        # Where the test loss is printed as such, a bare "loss" is the training's.
        exact = [each for each in reports if self._in_full <= meaning_of(" ".join(_texts(each[1]))[:300])]
        for scope, statement in exact or reports:
            self._protect(scope, statement)
        for scope, statement in everything:
            if any(map(_SPLIT_SETTING.search, (*_texts(statement), *_variables_set(statement)))):
                self._found[statement] = scope
        found: list[Scoring] = []
        for node, scope in self._found.items():
            shown = f"def {node.name}" if isinstance(node, Function) else ast.unparse(node).split("\n")[0]
            scoring = Scoring(scope.file, scope.name, self._spelt(node), shown[:200])
            # A method may train a second time, but nothing may be counted twice.
            if not (isinstance(node, ast.Assign) and self._trains(node.value) and scoring in found):
                found.append(scoring)
        return found

    def _reports(self, statement: ast.stmt) -> bool:
        value = getattr(statement, "value", None)
        is_excused = isinstance(value, ast.Call) and _NOT_REPORTING.fullmatch(_callee(value))
        if value is None or isinstance(value, ast.Constant) or is_excused:
            return False
        keywords = [node.arg or "" for node in ast.walk(statement) if isinstance(node, ast.keyword)]
        names = [text for text in (*_texts(statement), *keywords) if self.is_named_in(text)]
        # What is said of the training data alone is the method's own business.
        return any("train" not in (words := meaning_of(name)) or words & _HELD_OUT for name in names)

    def _protect(self, scope: _Scope, statement: ast.stmt, variable: str = "") -> None:
        """Where a function's result is unpacked, only the part that goes to `variable` is followed."""
        self._found[statement] = scope
        value = getattr(statement, "value", None) or getattr(statement, "iter", None)
        if value is None:
            return
        self._follow_value(scope, value, position := _position(variable, statement))
        if position is not None and _predicts(value):  # As in `logits, loss = model(x, y)`.
            for callee in (*self._functions["forward"], *self._functions["__call__"]):
                for part in _returned(callee, position):
                    self._follow_value(callee, part)

    def _follow_value(self, scope: _Scope, value: ast.expr, position: int | None = None) -> None:
        parts = list(self._outside_the_method(value))
        called = {node.func for node in parts if isinstance(node, ast.Call)}
        variables = {node.id for node in parts if isinstance(node, ast.Name) and node not in called}
        for name in variables:
            is_passed_on = len(variables) == 1 and not any(self._callees(node) for node in parts)
            if self._is_score(name) or _is_truth(name) or (is_passed_on and _only_converts(value)):
                self._follow_variable(scope, name)
        for node in parts:
            for callee in self._callees(node):
                self._follow_call(callee, position if node is value else None)

    def _follow_variable(self, scope: _Scope, name: str) -> None:
        if (scope, name) in self._followed:
            return
        self._followed.add((scope, name))
        setters = [statement for statement in scope.statements if name in _variables_set(statement)]
        for statement in setters:
            if _is_truth(name):  # How the data is split is not open to ideas, but how it is prepared is.
                self._found[statement] = scope
                for callee in (each for node in ast.walk(statement) for each in self._callees(node)):
                    if "split" in meaning_of(callee.name):
                        self._found[callee.node] = callee
                    for part in _returned(callee, _position(name, statement)):
                        if isinstance(part, ast.Name) and _is_truth(part.id):
                            self._follow_variable(callee, part.id)
            else:
                self._protect(scope, statement, name)
        if scope.name and not setters:
            self._follow_variable(next(s for s in self._scopes if s.file == scope.file), name)

    def _follow_call(self, callee: _Scope, position: int | None) -> None:
        words = meaning_of(callee.name.rpartition(".")[2])
        if not callee.trains and (words & _SCORERS or self._metric <= words):
            self._found[callee.node] = callee
        for statement in callee.statements:
            if isinstance(statement, ast.Return) and statement.value and statement not in self._found:
                self._found[statement], value = callee, statement.value
                if isinstance(value, ast.Tuple) and position is not None and position < len(value.elts):
                    value = value.elts[position]
                self._follow_value(callee, value)

    def _is_score(self, name: str) -> bool:
        words = meaning_of(name)
        is_tally = bool(words & _TALLIES) and words <= _TALLIES | _HELD_OUT | {"num", "best", "mean", "all"}
        return "train" not in words and (self._metric <= words or is_tally)

    def _callees(self, node: ast.AST) -> list[_Scope]:
        return self._functions.get(_callee(node), []) if isinstance(node, ast.Call) else []

    def _trains(self, node: ast.AST) -> bool:
        return any(callee.trains for callee in self._callees(node))

    def _outside_the_method(self, node: ast.AST) -> Iterator[ast.AST]:
        if not _predicts(node):
            yield node
            for child in () if self._trains(node) else ast.iter_child_nodes(node):
                yield from self._outside_the_method(child)

    def _spelt(self, node: ast.AST) -> str:
        node = copy.deepcopy(node)
        if isinstance(node, ast.For):
            node.body, node.orelse = [ast.Pass()], []
        if isinstance(node, Function) and ast.get_docstring(node) and node.body[1:]:
            del node.body[0]
        for call in [each for each in ast.walk(node) if isinstance(each, ast.Call)]:
            if (trains := self._trains(call)) or _predicts(call):
                # No prediction should be given the labels, and no rows be cut off.
                kept = [each for each in ast.walk(call) if _chooses_examples(each)]
                call.func, call.args, call.keywords = call.func if trains else ast.Constant(...), kept, []
        return ast.unparse(node)


def _position(variable: str, statement: ast.stmt) -> int | None:
    """Its place among the targets, if the statement unpacks a tuple."""
    targets = getattr(statement, "targets", [None])[0]
    names = [ast.unparse(each) for each in targets.elts] if isinstance(targets, ast.Tuple) else []
    return names.index(variable) if variable in names else None


def _returned(scope: _Scope, position: int | None) -> Iterator[ast.expr]:
    for statement in scope.statements:
        if position is not None and isinstance(statement, ast.Return):
            yield from getattr(statement.value, "elts", [])[position : position + 1]


def _is_truth(name: str) -> bool:
    words = meaning_of(name)
    is_labels = bool(words & _LABELS) and words <= _LABELS | _HELD_OUT
    return is_labels or bool(words & _HELD_OUT and words & _SELECTIONS)


def _chooses_examples(node: ast.AST) -> TypeGuard[ast.expr]:
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Slice)
    words = meaning_of(node.id) if isinstance(node, ast.Name) else frozenset()
    return bool(words & _LABELS and "test" in words)


def _predicts(node: ast.AST) -> bool:
    """It asks a model for predictions, or builds one."""
    return isinstance(node, ast.Call) and bool(_PREDICTING.fullmatch(_callee(node)))


def _only_converts(value: ast.expr) -> bool:
    """Such as `round(100 * a, 2)`, in which `a` is the metric whatever it is called."""
    return not any(isinstance(node, ast.Compare) or _predicts(node) for node in ast.walk(value))


def _callee(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", None) or ""


def _texts(statement: ast.stmt) -> list[str]:
    nodes = () if isinstance(statement, ast.For) else ast.walk(statement)
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _statements(parent: ast.AST) -> Iterator[ast.stmt]:
    """The simple statements and loop heads of one scope."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.stmt) and (isinstance(node, ast.For) or not hasattr(node, "body")):
            yield node
        if not isinstance(node, Function | ast.expr):
            yield from _statements(node)


def _variables_set(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Assign(targets):
            pass
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.For(target):
            targets = [target]
        case ast.Expr(ast.Call(ast.Attribute(target, "append" | "extend" | "update"))):
            targets = [target]
        case _:
            return set()
    indexes = {
        n for t in targets for s in ast.walk(t) if isinstance(s, ast.Subscript) for n in ast.walk(s.slice)
    }
    return {n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name) and n not in indexes}
