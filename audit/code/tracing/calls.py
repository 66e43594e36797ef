"""Follow calls into the package's own functions, once for each place that calls them."""

import ast
from abc import abstractmethod
from collections import Counter, defaultdict
from dataclasses import replace

from holdsup.audit.code.tracing.containers import (
    builtin_result,
    container_method,
    either,
    element_of,
    merge_into,
    store,
)
from holdsup.audit.code.tracing.modules import Module, Node
from holdsup.audit.code.tracing.statements import Statements
from holdsup.audit.code.tracing.values import (
    Context,
    Definition,
    Invocation,
    Kind,
    Scope,
    Value,
    Within,
    alternatives,
    only,
)
from holdsup.audit.code.vocabulary import MAPS, RETURNS_ITSELF

DEEPEST_CALL = 10
MOST_VISITS = 10
MOST_CALLEES = 6


class Calls(Statements):
    def __init__(self) -> None:
        super().__init__()
        self.calls: dict[str, list[Value]] = defaultdict(list)
        self.invocations: list[Invocation] = []
        self.instances: list[Value] = []
        self.followed: set[Node] = set()
        #: Functions that some call was not followed into, so that not all their arguments are known.
        self.cut_short: set[Node] = set()
        self.visits: Counter[Node] = Counter()
        #: How many more lines may be walked a second time. A first visit is always made.
        self.allowance = 0
        self.stack: list[Node] = []
        #: What the last job that each file handed to an executor gives.
        self._submitted: dict[Module, Value] = {}

    @abstractmethod
    def member(self, module: Value, name: str, node: Node) -> Value: ...

    def attribute(self, owner: Value, name: str, node: Node) -> Value:
        self.mentioned.add(name)
        if owner.kind is Kind.IMPORT:
            return self.member(owner, name, node)
        options = alternatives(owner)
        found = [member for option in options if (member := self._own_attribute(option, name))]
        if len(found) < len(options):
            found.append(Value(Kind.ATTRIBUTE, node, self.context, name, receiver=owner))
        return either(found, node, self.context)

    def _own_attribute(self, owner: Value, name: str) -> Value | None:
        if owner.kind is Kind.CLASS:
            return class_member(owner, name)
        if owner.slots and name in owner.slots and owner.kind is not Kind.MAPPING:
            return owner.slots[name]
        if owner.kind is Kind.INSTANCE and (member := class_member(owner.inputs[0], name)):
            if member.kind is not Kind.FUNCTION:
                return member
            if _is_decorated(member, "property"):
                return self.invoke(replace(member, receiver=owner), [], {}, member.node)
            return replace(member, receiver=owner)
        return None

    def call(self, node: ast.Call) -> Value:
        callee = self._inherited(node.func) or self.evaluate(node.func)
        inputs = list(map(self.evaluate, node.args))
        keywords = {word.arg or "**": self.evaluate(word.value) for word in node.keywords}
        if any(isinstance(argument, ast.Starred) for argument in node.args):
            keywords.setdefault("**", self.unknown(node))
        options = alternatives(callee)[:MOST_CALLEES]
        own = [option for option in options if option.kind in (Kind.FUNCTION, Kind.CLASS, Kind.INSTANCE)]
        results = [result for option in own if (result := self._call_own(option, inputs, keywords, node))]
        if len(results) < len(options):
            other = next((option for option in options if option not in own), callee)
            named = other.kind in (Kind.IMPORT, Kind.ATTRIBUTE)
            results.append(self._call_library(other if named else callee, inputs, keywords, node))
        return either(results, node, self.context)

    def _inherited(self, node: ast.expr) -> Value | None:
        """The method that `super().name` stands for, if the package defines it."""
        match node:
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                owner = self.scope.find("__class__")
                for base in owner.inputs if owner else ():
                    if (method := class_member(base, name)) and method.kind is Kind.FUNCTION:
                        return replace(method, receiver=self.scope.find("self"))
        return None

    def _call_own(
        self, callee: Value, inputs: list[Value], keywords: dict[str, Value], node: Node
    ) -> Value | None:
        if callee.kind is Kind.CLASS:
            return self.instantiate(callee, inputs, keywords, node)
        if callee.kind is Kind.INSTANCE:
            method = self._own_attribute(callee, "__call__") or self._own_attribute(callee, "forward")
            return self.invoke(method, inputs, keywords, node) if method else None
        return self.invoke(callee, inputs, keywords, node)

    def instantiate(self, owner: Value, inputs: list[Value], keywords: dict[str, Value], node: Node) -> Value:
        instance = Value(Kind.INSTANCE, node, self.context, owner.name, [owner, *inputs], keywords=keywords)
        self.instances.append(instance)
        if constructor := self._own_attribute(instance, "__init__"):
            self.invoke(constructor, inputs, keywords, node)
        elif isinstance(owner.node, ast.ClassDef):
            fields = [line.target for line in owner.node.body if isinstance(line, ast.AnnAssign)]
            names = [target.id for target in fields if isinstance(target, ast.Name)]
            spread = dict.fromkeys(names, keywords["**"]) if "**" in keywords else {}
            for name, value in (spread | dict(zip(names, inputs, strict=False)) | keywords).items():
                store(instance, name, value, node, self.context)
        return instance

    def _call_library(
        self, callee: Value, inputs: list[Value], keywords: dict[str, Value], node: Node
    ) -> Value:
        name, receiver = "", callee
        if callee.kind is Kind.IMPORT:
            library, _, name = callee.name.rpartition(".")
            receiver = Value(Kind.IMPORT, node, self.context, library)
        elif callee.kind is Kind.ATTRIBUTE and callee.receiver:
            name, receiver = callee.name, callee.receiver
        if inputs and (key := keywords.get("key")) and key.kind is Kind.FUNCTION:
            # What `max` and `sorted` compare is what the key gives for an element.
            keywords = keywords | {
                "key": self.invoke(key, [element_of(inputs[0], node, self.context)], {}, node)
            }
        call = Value(Kind.CALL, node, self.context, name, inputs, receiver, keywords=keywords or None)
        if result := self._delegated(call):
            return result
        self.calls[name].append(call)
        if receiver.kind is Kind.IMPORT:
            return builtin_result(call) or call
        if name in ("parse_args", "parse_known_args"):
            self._declare_options(call)
        return receiver if name in RETURNS_ITSELF else container_method(call) or call

    def _delegated(self, call: Value) -> Value | None:
        """What a pool or an executor gives, which only calls a function of the package for its caller."""
        if call.name == "result" and not call.inputs:
            return self._submitted.get(self.context.module)
        if not call.inputs:
            return None
        job, *given = call.inputs
        if not call.name and call.receiver and call.receiver.name == "Parallel":
            return job
        if (job := only(job)).kind is not Kind.FUNCTION:
            return None
        if call.name == "submit":
            self._submitted[self.context.module] = self.invoke(job, given, call.keywords or {}, call.node)
            return self.unknown(call.node)
        if call.name in MAPS and given:
            each = [element_of(jobs, call.node, self.context) for jobs in given]
            result = self.invoke(job, each, {}, call.node)
            return Value(Kind.SEQUENCE, call.node, self.context, "grown", [result])
        return job if call.name == "delayed" else None

    def _declare_options(self, parsed: Value) -> None:
        for call in self.calls["add_argument"]:
            if call.receiver is parsed.receiver and (name := option_name(call)):
                default = call.option("default")
                option = Value(
                    Kind.OPTION, call.node, call.context, name, [default] if default else [], label=name
                )
                store(parsed, name, option, call.node, call.context)

    def invoke(self, function: Value, inputs: list[Value], keywords: dict[str, Value], node: Node) -> Value:
        definition = function.node
        if not isinstance(definition, Definition) or not self._may_follow(definition):
            self.cut_short.add(definition)
            given = [*([function.receiver] if function.receiver else []), *inputs, *keywords.values()]
            return Value(Kind.UNKNOWN, node, self.context, function.name, given)
        if _is_decorated(function, "classmethod") and function.scope:
            inputs = [function.scope.find("__class__") or self.unknown(node), *inputs]
        elif function.receiver and not _is_decorated(function, "staticmethod"):
            inputs = [function.receiver, *inputs]
        scope, context, returned = self.scope, self.context, self.returned
        self.scope, self.returned = Scope({}, function.scope), []
        self.context = Context(Within.CALL, function.context.module, definition, context)
        self.stack.append(definition)
        arguments = self._bind(definition, inputs, keywords)
        self.scope.variables.update(arguments)
        if isinstance(definition, ast.Lambda):
            self.returned.append(self.evaluate(definition.body))
        else:
            self.run(definition.body)
        result = either(self.returned, node, context)
        result.returned_by = result.returned_by or function.name
        self.stack.pop()
        self.scope, self.context, self.returned = scope, context, returned
        self.invocations.append(Invocation(function.name, definition, arguments, result, node, context))
        return result

    def _may_follow(self, definition: Definition) -> bool:
        if len(self.stack) >= DEEPEST_CALL or definition in self.stack:
            return False
        if definition in self.followed:
            # Columns count too, or a function written on one long line would be free.
            size = (
                (definition.end_lineno or 0) - definition.lineno + 1 + (definition.end_col_offset or 0) // 40
            )
            if self.visits[definition] >= MOST_VISITS or size > self.allowance:
                return False
            self.allowance -= size
        self.followed.add(definition)
        self.visits[definition] += 1
        return True

    def _bind(
        self, definition: Definition, inputs: list[Value], keywords: dict[str, Value]
    ) -> dict[str, Value]:
        spec = definition.args
        positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
        named = [parameter.arg for parameter in spec.kwonlyargs]
        defaults: dict[str, ast.expr | None] = dict(zip(named, spec.kw_defaults, strict=True))
        defaults |= zip(reversed(positional), reversed(spec.defaults), strict=False)
        given = dict(zip(positional, inputs, strict=False)) | keywords
        arguments = {}
        for name in (*positional, *named):
            default = None if "**" in keywords else defaults.get(name)
            value = given.get(name) or (self.evaluate(default) if default else self.unknown(definition))
            value.label = value.label or ("" if name in ("self", "cls") else name)
            arguments[name] = value
        if spec.kwarg:
            rest = Value(Kind.MAPPING, definition, self.context)
            for name in (name for name in keywords if name not in arguments):
                if name == "**":
                    merge_into(rest, keywords[name])
                else:
                    store(rest, name, keywords[name], definition, self.context)
            arguments[spec.kwarg.arg] = rest
        if spec.vararg:
            extra = inputs[len(positional) :]
            arguments[spec.vararg.arg] = Value(Kind.UNKNOWN, definition, self.context, inputs=extra)
        return arguments


def class_member(owner: Value, name: str) -> Value | None:
    waiting = [owner]
    for current in waiting:
        if current.kind is Kind.CLASS:
            if current.slots and name in current.slots:
                return current.slots[name]
            waiting += [base for base in current.inputs if base not in waiting]
    return None


def option_name(declaration: Value) -> str:
    """The attribute that an `add_argument` call creates."""
    if destination := declaration.option("dest"):
        return destination.text
    flags = [flag.text for flag in declaration.inputs]
    return (
        next((flag for flag in flags if flag.startswith("--")), "".join(flags[:1]))
        .lstrip("-")
        .replace("-", "_")
    )


def _is_decorated(function: Value, name: str) -> bool:
    return any(getattr(each, "id", "") == name for each in getattr(function.node, "decorator_list", ()))
