"""Follow a package from its entry points, across its modules."""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from holdsup.audit.code.tracing.calls import Calls
from holdsup.audit.code.tracing.modules import Module, Node
from holdsup.audit.code.tracing.statements import TooIntricateError
from holdsup.audit.code.tracing.values import Context, Kind, Scope, Value, Within
from holdsup.audit.code.vocabulary import CALLED_BY_FRAMEWORKS, LIBRARIES

#: Lines that may be walked again for another caller. It bounds the time that any package can take.
REVISITED_LINES = 24_000


class Tracer(Calls):
    def __init__(self, modules: list[Module]) -> None:
        super().__init__()
        self.modules = modules
        #: The files that could not be followed to their end, and why.
        self.failures: dict[Module, str] = {}
        self.imported: set[Module] = set()
        self._scopes: dict[Module, Scope] = {}
        self._by_import_name: dict[str, list[Module]] = defaultdict(list)
        for module in modules:
            parts = module.name.removesuffix(".py").removesuffix("/__init__").split("/")
            for start in range(len(parts)):
                self._by_import_name[".".join(parts[start:])].append(module)

    def trace(self) -> None:
        # A large package spends its time on first visits, and has less left for second ones.
        lines = sum(len(module.lines) for module in self.modules)
        left = max(REVISITED_LINES - lines, REVISITED_LINES // 4)
        scripts = [module for module in self.modules if any(map(_is_main_guard, module.tree.body))]
        for module in self.modules:
            waiting = len(scripts) - scripts.index(module) if module in scripts else len(scripts) + 1
            share = self.allowance = min(left, 2 * left // waiting)
            self.visits.clear()
            self._guarded(module, partial(self._run_script, module))
            left -= share - self.allowance
        self.allowance = left
        if not self.calls and not self.followed:
            # Nothing starts this code, so the script that did was not kept, and any of it may have run.
            self.mentioned.update(definition.name for definition in self.definitions)
        self._follow_indirect_calls()

    def _guarded(self, module: Module, step: Callable[[], object]) -> None:
        self.scope, self.context = Scope({}), Context(Within.FILE, module, module.tree)
        self.stack, self.effort = [], 0
        try:
            step()
        except RecursionError:
            self.failures[self.context.module] = "its code is nested too deeply to follow"
        except TooIntricateError:
            self.failures[self.context.module] = "its code has too many branches to follow"
        except Exception as error:  # A fault of the reader in one file must not cost the audit of the rest.
            self.failures[self.context.module] = f"following its code failed ({type(error).__name__})"

    def _run_script(self, module: Module) -> None:
        self.scope = self._scope_of(module)
        for statement in module.tree.body:
            if isinstance(statement, ast.If) and _is_main_guard(statement):
                outer = self.enter(Within.MAIN, statement)
                self.run(statement.body)
                self.context = outer

    def _scope_of(self, module: Module) -> Scope:
        if module not in self._scopes:
            outer = self.scope, self.context, self.stack
            self.scope = self._scopes[module] = Scope({})
            self.context, self.stack = Context(Within.FILE, module, module.tree), []
            self.run([statement for statement in module.tree.body if not _is_main_guard(statement)])
            self.scope, self.context, self.stack = outer
        return self._scopes[module]

    def _follow_indirect_calls(self) -> None:
        """Functions that running code names, but calls out of sight: callbacks, hooks, pools."""
        tried: set[Node] = set()
        while waiting := [
            function
            for function in self.definitions
            if function.kind is Kind.FUNCTION
            and function.node not in tried
            and function.node not in self.followed
            and self._may_run(function)
        ]:
            for function in waiting:
                tried.add(function.node)
                if function.node not in self.followed:
                    self.visits.clear()
                    self._guarded(function.context.module, partial(self._call_blind, function))

    def _may_run(self, function: Value) -> bool:
        owner = function.scope.variables.get("__class__") if function.scope else None
        if owner:
            hook = function.name.startswith(("__", "on_")) or function.name in CALLED_BY_FRAMEWORKS
            return owner.name in self.mentioned and (hook or function.name in self.mentioned)
        decorated = bool(getattr(function.node, "decorator_list", ()))
        return function.name in self.mentioned or function.name == "main" or decorated

    def _call_blind(self, function: Value) -> None:
        node, unknown = function.node, {"**": self.unknown(function.node)}
        owner = function.scope.variables.get("__class__") if function.scope else None
        if owner:
            function = self.attribute(self.instantiate(owner, [], unknown, node), function.name, node)
        if function.kind is Kind.FUNCTION:
            self.invoke(function, [], unknown, node)

    def load(self, node: ast.Import | ast.ImportFrom) -> None:
        variables = self.scope.variables
        for alias in node.names:
            if isinstance(node, ast.Import):
                path = alias.name if alias.asname else alias.name.partition(".")[0]
                variables[alias.asname or path] = Value(Kind.IMPORT, node, self.context, path)
                continue
            origin = Value(Kind.IMPORT, node, self.context, node.module or self._package_name())
            if alias.name != "*":
                variables[alias.asname or alias.name] = self.member(origin, alias.name, node)
                self.mentioned.update([alias.name] if alias.asname else [])
            elif module := self._find(origin.name):
                variables.update(self._scope_of(module).variables)

    def member(self, module: Value, name: str, node: Node) -> Value:
        own = self._find(module.name)
        found = self._scope_of(own).variables.get(name) if own else None
        return found or Value(Kind.IMPORT, node, self.context, f"{module.name}.{name}".lstrip("."))

    def _package_name(self) -> str:
        return ".".join(self.context.module.name.split("/")[:-1])

    def _find(self, dotted: str) -> Module | None:
        """Scripts edit `sys.path` freely, so the nearest file whose path ends this way is taken."""
        candidates = self._by_import_name.get(dotted)
        if not candidates or dotted in sys.stdlib_module_names or dotted in LIBRARIES:
            return None
        here = self.context.module.name.split("/")[:-1]
        found = max(candidates, key=lambda m: (_shared_folders(here, m), -m.name.count("/")))
        self.imported.update([found] if found is not self.context.module else [])
        return found


def _is_main_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
            return True
    return False


def _shared_folders(folders: list[str], module: Module) -> int:
    pairs = zip(folders, module.name.split("/"), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
