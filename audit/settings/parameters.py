"""What the calls of a package's own functions say about their parameters."""

import ast
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.modules import Module
from holdsup.audit.settings.literals import defaults_of


@dataclass(frozen=True, slots=True, eq=False)
class Bindings:
    #: Arguments that are given by position, with the name of their parameter.
    given: Mapping[Module, Sequence[tuple[str, ast.expr]]]
    #: The defaults that no call leaves in place.
    overridden: Set[ast.expr]


def bindings_in(code: Code) -> Bindings:
    given: dict[Module, dict[tuple[str, ast.expr], None]] = defaultdict(dict)
    unused, used = set[ast.expr](), set[ast.expr]()
    for call in code.invocations:
        positional = call.node.args if isinstance(call.node, ast.Call) else ()
        for name, value in call.arguments.items():
            if isinstance(value.node, ast.expr) and value.node in positional:
                given[call.context.module][name, value.node] = None
        for name, default in defaults_of(call.definition.args):
            # An argument that is not known stands at the definition itself.
            may_be_used = call.arguments[name].node in (default, call.definition)
            (used if may_be_used or call.definition in code.cut_short else unused).add(default)
    return Bindings({module: list(pairs) for module, pairs in given.items()}, unused - used)
