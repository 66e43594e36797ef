"""The code of a package, as the rules see it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import TypeVar, cast

from holdsup.audit.code.tracing.modules import Module, Node, read_modules
from holdsup.audit.code.tracing.tracer import Tracer
from holdsup.audit.code.tracing.values import Assignment, Context, Invocation, Value, Within
from holdsup.audit.folder import Folder
from holdsup.audit.report import NotChecked
from holdsup.core.memory import collector_paused

T = TypeVar("T")
_TEST_FILE = re.compile(r"(?:^|/)(?:tests/|test_[^/]*$)|_test\.py$")


@dataclass(frozen=True, eq=False)
class Code:
    modules: Sequence[Module]
    not_checked: Sequence[NotChecked]
    #: Calls into libraries, by the last part of their name.
    library_calls: Mapping[str, Sequence[Value]]
    invocations: Sequence[Invocation]
    assignments: Sequence[Assignment]
    operations: Sequence[Value]
    subscripts: Sequence[Value]
    tests: Sequence[tuple[Node, Value]]
    definitions: Sequence[Value]
    instances: Sequence[Value]
    breaks: Sequence[Context]
    #: Every name, attribute and short string that reachable code reads.
    mentioned: Set[str]
    #: The functions that an entry point can reach, and those of them with calls that were not followed.
    reachable: Set[Node]
    cut_short: Set[Node]
    imported: Set[Module]
    _derived: dict[object, object] = field(default_factory=dict)

    def derived(self, analysis: Callable[["Code"], T]) -> T:
        """What an analysis makes of the code. It runs once, however many rules ask."""
        if analysis not in self._derived:
            self._derived[analysis] = analysis(self)
        return cast(T, self._derived[analysis])

    def is_trial(self, context: Context) -> bool:
        """Whether it is a unit test, or the demonstration at the foot of a library module."""
        *inner, root = context.chain()
        if _TEST_FILE.search(root.module.name) and root.module.text.count("assert") > 1:
            return True
        if not inner or inner[-1].kind is not Within.MAIN or root.module not in self.imported:
            return False
        return not any(each.function.startswith(("main", "run")) for each in inner)

    def calls(self, names: Iterable[str]) -> list[Value]:
        return [call for name in sorted(names) for call in self.library_calls.get(name, ())]


def read_code(folder: Folder) -> Code:
    with collector_paused():
        modules, skipped = read_modules(folder)
        tracer = Tracer(modules)
        tracer.trace()
    skipped += [NotChecked(module.name, reason) for module, reason in tracer.failures.items()]
    return Code(
        modules,
        skipped,
        tracer.calls,
        tracer.invocations,
        tracer.assignments,
        tracer.operations,
        tracer.subscripts,
        tracer.tests,
        tracer.definitions,
        tracer.instances,
        tracer.breaks,
        tracer.mentioned,
        tracer.followed,
        tracer.cut_short,
        tracer.imported,
    )
