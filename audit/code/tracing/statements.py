"""Walk statements once: both arms of a branch, and one turn of a loop."""

import ast
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from holdsup.audit.code.tracing.containers import either, element_of
from holdsup.audit.code.tracing.expressions import Expressions, known_truth
from holdsup.audit.code.tracing.values import Context, Kind, Scope, Value, Within

Variables = dict[str, Value]
Arm = tuple[Within, ast.AST, Sequence[ast.stmt]]
#: Variables that may be copied into branches under one entry point. Real scripts need a fiftieth of it.
MOST_EFFORT = 10_000_000


class TooIntricateError(Exception):
    """Following this entry point any further would take too long."""


class Statements(Expressions):
    def __init__(self) -> None:
        super().__init__()
        self.returned: list[Value] = []
        self.definitions: list[Value] = []
        #: The context of each `break`.
        self.breaks: list[Context] = []
        self.effort = 0
        self._reassigned: dict[ast.stmt, set[str]] = {}
        #: Each returns True when control cannot pass to the next statement.
        self._runners: dict[type, Callable[[Any], object]] = {
            ast.Expr: lambda node: self.evaluate(node.value),
            ast.Assert: lambda node: self.evaluate(node.test),
            ast.AugAssign: self._augment,
            ast.If: self._if,
            ast.Match: self._match,
            ast.Return: self._return,
            ast.Raise: lambda node: True,
            ast.Break: lambda node: self.breaks.append(self.context),
            ast.ClassDef: self._class,
            **dict.fromkeys((ast.Assign, ast.AnnAssign), self._assign),
            **dict.fromkeys((ast.For, ast.AsyncFor, ast.While), self._loop),
            **dict.fromkeys((ast.With, ast.AsyncWith), self._with),
            **dict.fromkeys((ast.Try, ast.TryStar), self._try),
            **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef), self._define),
            **dict.fromkeys((ast.Import, ast.ImportFrom), self.load),
        }

    @abstractmethod
    def load(self, node: ast.Import | ast.ImportFrom) -> None: ...

    def run(self, body: Sequence[ast.stmt]) -> bool:
        """Whether the block always leaves the function."""
        return any((runner := self._runners.get(type(node))) and runner(node) is True for node in body)

    def emit(self, node: ast.Yield | ast.YieldFrom) -> Value:
        if node.value:
            self.returned.append(
                Value(Kind.SEQUENCE, node, self.context, "grown", [self.evaluate(node.value)])
            )
        return self.unknown(node)

    def _assign(self, node: ast.Assign | ast.AnnAssign) -> None:
        if node.value:
            value = self.evaluate(node.value)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self.assign(target, value, node)

    def _augment(self, node: ast.AugAssign) -> None:
        value = self.operation(node, node.op, self.evaluate(node.target), self.evaluate(node.value))
        self.assign(node.target, value, node)

    def _return(self, node: ast.Return) -> bool:
        if node.value:
            self.returned.append(self.evaluate(node.value))
        return True

    def _if(self, node: ast.If) -> bool:
        test = self.condition(node.test)
        arms: list[Arm] = [(Within.THEN, node, node.body), (Within.ELSE, node, node.orelse)]
        known = known_truth(test)
        return self._branch(node, test, arms if known is None else [arms[not known]])

    def _match(self, node: ast.Match) -> bool:
        arms: list[Arm] = [(Within.THEN, node, case.body) for case in node.cases]
        return self._branch(node, self.evaluate(node.subject), [*arms, (Within.ELSE, node, [])])

    def _try(self, node: ast.Try | ast.TryStar) -> bool:
        handlers: list[Arm] = [(Within.HANDLER, node, handler.body) for handler in node.handlers]
        leaves = self._branch(node, None, [(Within.WITH, node, [*node.body, *node.orelse]), *handlers])
        return self.run(node.finalbody) or leaves

    def _branch(self, node: ast.stmt, test: Value | None, arms: list[Arm]) -> bool:
        scope, outcomes = self.scope, list[Variables]()
        before = scope.variables
        self.effort += len(before) * len(arms)
        if self.effort > MOST_EFFORT:
            raise TooIntricateError
        for kind, place, body in arms:
            scope.variables = dict(before) if body else before
            outer = self.enter(kind, place, test)
            if not self.run(body):
                outcomes.append(scope.variables)
            self.context = outer
        scope.variables = merged = outcomes[0] if outcomes else before
        for other in outcomes[1:]:
            for name, value in other.items() - merged.items():
                merged[name] = either([merged[name], value], node, self.context) if name in merged else value
        return not outcomes

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        over = None if isinstance(node, ast.While) else self.evaluate(node.iter)
        if node not in self._reassigned:
            self._reassigned[node] = set(_assigned_names(node.body))
        # A variable that the body changes may hold, on entry, what the last turn left in it.
        carried = {
            name: Value(Kind.CHOICE, node, self.context, "carried", [self.scope.variables[name]], label=name)
            for name in sorted(self._reassigned[node] & self.scope.variables.keys())
        }
        self.scope.variables.update(carried)
        outer = self.enter(Within.LOOP, node, over)
        if isinstance(node, ast.While):
            self.evaluate(node.test)
        elif over:
            self.assign(node.target, element_of(over, node.target, self.context), node.target)
        self.run(node.body)
        self.context = outer
        for name, value in carried.items():
            value.inputs.append(self.scope.variables[name])
        self.run(node.orelse)

    def _with(self, node: ast.With | ast.AsyncWith) -> bool:
        outer = self.context
        for item in node.items:
            manager = self.evaluate(item.context_expr)
            if item.optional_vars:
                self.assign(item.optional_vars, manager, node)
            self.enter(Within.WITH, node, manager)
        leaves = self.run(node.body)
        self.context = outer
        return leaves

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.scope.variables[node.name] = function = self.function(node)
        self.definitions.append(function)

    def _class(self, node: ast.ClassDef) -> None:
        bases, outer = list(map(self.evaluate, node.bases)), self.scope
        self.scope = Scope({}, outer)
        self.run(node.body)
        members, self.scope = self.scope.variables, outer
        outer.variables[node.name] = owner = Value(
            Kind.CLASS, node, self.context, node.name, bases, slots=members
        )
        self.definitions.append(owner)
        for member in members.values():
            if member.kind is Kind.FUNCTION and member.node in node.body:
                member.scope = Scope({"__class__": owner}, outer)


def _assigned_names(body: Sequence[ast.AST]) -> Iterator[str]:
    for node in body:
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Assign):
            yield from _assigned_names(node.targets)
        elif isinstance(node, ast.AugAssign | ast.AnnAssign):
            yield from _assigned_names([node.target])
        elif isinstance(node, ast.stmt | ast.ExceptHandler | ast.Tuple):
            for block in ("body", "orelse", "handlers", "elts"):
                yield from _assigned_names(getattr(node, block, ()))
