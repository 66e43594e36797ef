"""Turn expressions into values."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from holdsup.audit.code.tracing.containers import (
    either,
    element_of,
    item_of,
    key_of,
    merge_into,
    part_of,
    store,
)
from holdsup.audit.code.tracing.modules import Node
from holdsup.audit.code.tracing.values import Assignment, Context, Kind, Scope, Value, Within


class Expressions(ABC):
    """Evaluates in `scope` and `context`, which statements and calls move."""

    scope: Scope
    context: Context

    def __init__(self) -> None:
        self.assignments: list[Assignment] = []
        self.operations: list[Value] = []
        #: What each condition came to, by the expression that spells it.
        self.tests: list[tuple[ast.expr, Value]] = []
        #: Every `target[index]` that is read, whether or not what it gives is known.
        self.subscripts: list[Value] = []
        #: Every name, attribute and short string that evaluated code reads.
        self.mentioned: set[str] = set()
        self._evaluators: dict[type, Callable[[Any], Value]] = {
            ast.Constant: self._constant,
            ast.Name: self._name,
            ast.Attribute: lambda node: self.attribute(self.evaluate(node.value), node.attr, node),
            ast.Call: self.call,
            ast.Subscript: self._subscript,
            ast.Slice: self._slice,
            ast.BinOp: lambda node: self.operation(
                node, node.op, self.evaluate(node.left), self.evaluate(node.right)
            ),
            ast.UnaryOp: self._unary,
            ast.BoolOp: lambda node: self.operation(node, node.op, *map(self.evaluate, node.values)),
            ast.Compare: lambda node: self.operation(
                node, node.ops[0], *map(self.evaluate, [node.left, *node.comparators])
            ),
            ast.IfExp: self._conditional,
            ast.JoinedStr: self._formatted,
            ast.Dict: self._mapping,
            ast.Lambda: self.function,
            ast.NamedExpr: self._named,
            **dict.fromkeys((ast.List, ast.Tuple, ast.Set), self._sequence),
            **dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp), self._comprehension),
            **dict.fromkeys(
                (ast.Starred, ast.Await, ast.FormattedValue), lambda node: self.evaluate(node.value)
            ),
            **dict.fromkeys((ast.Yield, ast.YieldFrom), self.emit),
        }

    @abstractmethod
    def call(self, node: ast.Call) -> Value: ...

    @abstractmethod
    def attribute(self, owner: Value, name: str, node: Node) -> Value: ...

    @abstractmethod
    def emit(self, node: ast.Yield | ast.YieldFrom) -> Value: ...

    def evaluate(self, node: ast.expr) -> Value:
        return self._evaluators.get(type(node), self.unknown)(node)

    def condition(self, node: ast.expr) -> Value:
        value = self.evaluate(node)
        self.tests.append((node, value))
        return value

    def unknown(self, node: Node) -> Value:
        return Value(Kind.UNKNOWN, node, self.context)

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Value:
        return Value(Kind.FUNCTION, node, self.context, getattr(node, "name", ""), scope=self.scope)

    def operation(self, node: Node, operator: ast.AST, *operands: Value) -> Value:
        value = Value(Kind.OPERATION, node, self.context, type(operator).__name__, list(operands))
        self.operations.append(value)
        return value

    def enter(self, kind: Within, node: ast.AST, subject: Value | None = None) -> Context:
        """Step into a branch or a loop, and return the context to come back to."""
        outer = self.context
        self.context = Context(kind, outer.module, node, outer, subject)
        return outer

    def assign(self, target: ast.expr, value: Value, node: Node) -> None:
        name, previous = "", None
        if isinstance(target, ast.Name):
            name, previous = target.id, self.scope.variables.get(target.id)
            self.scope.variables[name] = value
        elif isinstance(target, ast.Attribute):
            name = target.attr
            store(self.evaluate(target.value), name, value, node, self.context)
        elif isinstance(target, ast.Subscript):
            key = key_of(self.evaluate(target.slice))
            store(self.evaluate(target.value), key, value, node, self.context)
            self.assignments.append(Assignment(key, value, None, node, self.context))
        elif isinstance(target, ast.Tuple | ast.List):
            for position, part in enumerate(target.elts):
                self.assign(part, part_of(value, position, len(target.elts), part, self.context), node)
        elif isinstance(target, ast.Starred):
            self.assign(target.value, value, node)
        if name:
            value.label = value.label or name
            self.assignments.append(Assignment(name, value, previous, node, self.context))

    def _constant(self, node: ast.Constant) -> Value:
        if isinstance(node.value, str) and len(node.value) < 60:
            self.mentioned.add(node.value)
        elif isinstance(node.value, int) and node.value.bit_length() > 64:
            return self.unknown(node)
        return Value(Kind.LITERAL, node, self.context, literal=node.value)

    def _name(self, node: ast.Name) -> Value:
        self.mentioned.add(node.id)
        return self.scope.find(node.id) or Value(Kind.IMPORT, node, self.context, f"builtins.{node.id}")

    def _named(self, node: ast.NamedExpr) -> Value:
        value = self.evaluate(node.value)
        self.assign(node.target, value, node)
        return value

    def _subscript(self, node: ast.Subscript) -> Value:
        target, index = self.evaluate(node.value), self.evaluate(node.slice)
        self.subscripts.append(Value(Kind.ITEM, node, self.context, "", [index], target))
        return item_of(target, index, node, self.context)

    def _slice(self, node: ast.Slice) -> Value:
        bounds = [
            self.evaluate(bound) if bound else Value(Kind.LITERAL, node, self.context)
            for bound in (node.lower, node.upper)
        ]
        return Value(Kind.OPERATION, node, self.context, "Slice", bounds)

    def _unary(self, node: ast.UnaryOp) -> Value:
        operand = self.evaluate(node.operand)
        if isinstance(node.op, ast.USub) and operand.number is not None:
            return Value(Kind.LITERAL, node, self.context, literal=-operand.number)
        return self.operation(node, node.op, operand)

    def _conditional(self, node: ast.IfExp) -> Value:
        test, options = self.condition(node.test), []
        known = known_truth(test)
        for kind, branch, taken in ((Within.THEN, node.body, True), (Within.ELSE, node.orelse, False)):
            if known in (None, taken):
                outer = self.enter(kind, node, test)
                options.append(self.evaluate(branch))
                self.context = outer
        return either(options, node, self.context)

    def _formatted(self, node: ast.JoinedStr) -> Value:
        parts = [self.evaluate(part) for part in node.values]
        words = " ".join(part.text for part in parts if part.text)[:200]
        return Value(Kind.OPERATION, node, self.context, "JoinedStr", parts, literal=words)

    def _sequence(self, node: ast.List | ast.Tuple | ast.Set) -> Value:
        spread = any(isinstance(item, ast.Starred) for item in node.elts)
        return Value(Kind.SEQUENCE, node, self.context, "grown" * spread, list(map(self.evaluate, node.elts)))

    def _mapping(self, node: ast.Dict) -> Value:
        mapping = Value(Kind.MAPPING, node, self.context)
        for key, entry in zip(node.keys, node.values, strict=True):
            if key is None:
                merge_into(mapping, self.evaluate(entry))
            else:
                # Writing a key is not reading it, so it is kept out of `mentioned`.
                written = key.value if isinstance(key, ast.Constant) else None
                name = written if isinstance(written, str) and written else key_of(self.evaluate(key))
                store(mapping, name, self.evaluate(entry), key, self.context)
        return mapping

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
        scope, context = self.scope, self.context
        self.scope = Scope({}, scope)
        for loop in node.generators:
            over = self.evaluate(loop.iter)
            self.enter(Within.LOOP, node, over)
            self.assign(loop.target, element_of(over, loop.target, self.context), loop.target)
            for condition in loop.ifs:
                self.enter(Within.THEN, node, self.evaluate(condition))
        if isinstance(node, ast.DictComp):
            result = Value(Kind.MAPPING, node, context)
            store(result, key_of(self.evaluate(node.key)), self.evaluate(node.value), node, self.context)
        else:
            result = Value(Kind.SEQUENCE, node, context, "grown", [self.evaluate(node.elt)])
        self.scope, self.context = scope, context
        return result


def known_truth(test: Value) -> bool | None:
    """What a condition comes to, where constants alone decide it."""
    if test.kind is Kind.LITERAL:
        # None is mostly a placeholder that other code fills in.
        return None if test.literal is None else bool(test.literal)
    if test.kind is not Kind.OPERATION:
        return None
    if test.name == "Not" and test.inputs[0].name != "Not":
        inner = known_truth(test.inputs[0])
        return None if inner is None else not inner
    if test.name in ("Eq", "NotEq") and all(side.kind is Kind.LITERAL and side.text for side in test.inputs):
        return (test.inputs[0].text == test.inputs[1].text) == (test.name == "Eq")
    return None
