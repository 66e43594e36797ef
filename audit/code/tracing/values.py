"""The nodes of the data-flow graph. A value stands for whatever one expression gave, in one call."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice

from holdsup.audit.code.tracing.modules import Module, Node
from holdsup.audit.report import Location

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
#: The slot for keys that are not known without running the code.
ANY_KEY = "*"
MOST_SLOTS = 200


class Kind(Enum):
    LITERAL = auto()
    #: A command-line option, with its default as input.
    OPTION = auto()
    #: Arithmetic or a comparison, named as its operator is in `ast`.
    OPERATION = auto()
    #: A call that was not followed: into a library, or a method of an unknown object.
    CALL = auto()
    ATTRIBUTE = auto()
    #: `receiver[inputs]`.
    ITEM = auto()
    #: What a loop over the receiver yields.
    ELEMENT = auto()
    #: One name of `a, b = receiver`; `literal` is its position.
    PART = auto()
    #: One of its inputs, by the branch taken.
    CHOICE = auto()
    #: Everything that was stored under one key or attribute.
    SLOT = auto()
    SEQUENCE = auto()
    MAPPING = auto()
    INSTANCE = auto()
    FUNCTION = auto()
    CLASS = auto()
    #: A module, or a name in a library; `name` is the dotted path.
    IMPORT = auto()
    UNKNOWN = auto()


class Within(Enum):
    FILE = auto()
    #: Under `if __name__ == "__main__"`.
    MAIN = auto()
    CALL = auto()
    THEN = auto()
    ELSE = auto()
    LOOP = auto()
    WITH = auto()
    HANDLER = auto()


@dataclass(slots=True, eq=False)
class Context:
    """Where evaluation stands: a chain of calls, branches and loops back to an entry point."""

    kind: Within
    module: Module
    node: ast.AST
    parent: "Context | None" = None
    #: The condition of a branch, what a loop runs over, or the manager of a `with`.
    subject: "Value | None" = None

    def chain(self) -> Iterator["Context"]:
        context: Context | None = self
        while context:
            yield context
            context = context.parent

    def local(self) -> Iterator["Context"]:
        """The same, up to and including the nearest call."""
        for context in self.chain():
            yield context
            if context.kind is Within.CALL:
                return

    @property
    def loop(self) -> "Context | None":
        """The nearest loop, in this function or a caller."""
        return next((context for context in self.chain() if context.kind is Within.LOOP), None)

    @property
    def handles_failure(self) -> bool:
        return any(context.kind is Within.HANDLER for context in self.chain())

    @property
    def location(self) -> Location:
        if isinstance(self.node, ast.stmt | ast.expr):
            return self.module.locate(self.node)
        return Location(self.module.name, 1, 1, 1, 1)

    @property
    def function(self) -> str:
        *_, outermost = self.local()
        return str(getattr(outermost.node, "name", ""))


@dataclass(slots=True, eq=False, repr=False)
class Value:
    kind: Kind
    node: Node
    context: Context
    name: str = ""
    inputs: list["Value"] = field(default_factory=list)
    receiver: "Value | None" = None
    literal: object = None
    #: A call's keyword arguments.
    keywords: dict[str, "Value"] | None = None
    #: What was stored in it, by key or attribute; for a class, its members.
    slots: dict[str, "Value"] | None = None
    #: The first variable that held it.
    label: str = ""
    #: The first function that returned it.
    returned_by: str = ""
    #: For a function, the variables that it closes over.
    scope: "Scope | None" = None

    @property
    def location(self) -> Location:
        return self.context.module.locate(self.node)

    @property
    def quote(self) -> str:
        text = self.context.module.quote(self.node)
        return text if len(text) <= 70 else text[:67] + "..."

    @property
    def title(self) -> str:
        """What to call it in a message."""
        return self.label or self.quote

    @property
    def library(self) -> str:
        """For `numpy.random.normal(...)`, `numpy.random`."""
        return self.receiver.name if self.receiver and self.receiver.kind is Kind.IMPORT else ""

    @property
    def operands(self) -> list["Value"]:
        """The receiver and the inputs, so that `x.mean()` and `np.mean(x)` read alike."""
        if self.receiver is None or self.receiver.kind is Kind.IMPORT:
            return self.inputs
        return [self.receiver, *self.inputs]

    @property
    def stored(self) -> list["Value"]:
        return list(islice(self.slots.values(), MOST_SLOTS)) if self.slots else []

    @property
    def sources(self) -> list["Value"]:
        """Every value that this one was made from."""
        if self.kind in (Kind.FUNCTION, Kind.CLASS):
            return []
        return [*self.operands, *(self.keywords.values() if self.keywords else ()), *self.stored]

    @property
    def number(self) -> float | None:
        is_number = self.kind is Kind.LITERAL and type(self.literal) in (int, float)
        return self.literal if is_number and isinstance(self.literal, int | float) else None

    @property
    def text(self) -> str:
        return self.literal if isinstance(self.literal, str) else ""

    def argument(self, position: int, *names: str) -> "Value | None":
        named = (
            next((self.keywords[name] for name in names if name in self.keywords), None)
            if self.keywords
            else None
        )
        return named or (self.inputs[position] if 0 <= position < len(self.inputs) else None)

    def option(self, *names: str) -> "Value | None":
        return self.argument(-1, *names)


@dataclass(slots=True, eq=False)
class Scope:
    variables: dict[str, Value]
    parent: "Scope | None" = None

    def find(self, name: str) -> Value | None:
        scope: Scope | None = self
        while scope:
            if name in scope.variables:
                return scope.variables[name]
            scope = scope.parent
        return None


@dataclass(slots=True, eq=False)
class Assignment:
    name: str
    value: Value
    previous: Value | None
    node: Node
    context: Context


@dataclass(slots=True, eq=False)
class Invocation:
    """A call that was followed into a function of the package."""

    name: str
    definition: Definition
    arguments: dict[str, Value]
    result: Value
    node: Node
    context: Context

    @property
    def site(self) -> Value:
        return Value(Kind.CALL, self.node, self.context, self.name)


MOST_ALTERNATIVES = 24


def alternatives(value: Value) -> list[Value]:
    """What the value may be, with branches and slots opened."""
    if value.kind is not Kind.CHOICE and value.kind is not Kind.SLOT:
        return [value]
    found, seen, waiting = list[Value](), {value}, [value]
    while waiting and len(seen) < 4 * MOST_ALTERNATIVES:
        for option in waiting.pop().inputs[: 4 * MOST_ALTERNATIVES]:
            if option not in seen:
                seen.add(option)
                (waiting if option.kind is Kind.CHOICE or option.kind is Kind.SLOT else found).append(option)
    return found[:MOST_ALTERNATIVES]


def only(value: Value) -> Value:
    """The value itself, or its one alternative."""
    options = alternatives(value)
    return options[0] if len(options) == 1 else value
