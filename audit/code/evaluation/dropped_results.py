"""Means that leave out the worst results."""

import ast
from collections.abc import Iterator

from holdsup.audit.code.flaws import Flaw, sample_of
from holdsup.audit.code.questions.data_flow import unconverted
from holdsup.audit.code.questions.names import component_words, is_quality
from holdsup.audit.code.questions.outputs import find_outputs
from holdsup.audit.code.reading import Code


def means_of_survivors(code: Code) -> Iterator[Flaw]:
    """`np.mean([score for score in scores if score > 0])`, reported as a measure of quality."""
    means = {
        each.value: each
        for each in code.derived(find_outputs)
        if each.value.name == "mean" and each.value.operands and is_quality(each.measure)
    }
    for mean in sample_of(
        mean for mean, output in means.items() if output.is_direct and not output.is_printed
    ):
        kept, output = unconverted(mean.operands[0]), means[mean]
        is_of_another = component_words(output.nearest_name) and not is_quality(output.nearest_name)
        if not is_of_another and (test := _test_of_own_value(kept.node)):
            message = (
                f'"{output.measure}" is a mean of only the results where `{kept.context.module.quote(test)}`'
            )
            yield Flaw(kept, message, output.path, subject=output.measure)


def _test_of_own_value(selection: ast.AST) -> ast.expr | None:
    match selection:
        case ast.ListComp(result, [ast.comprehension(ifs=tests)]):
            parts = [part for test in tests for part in getattr(test, "values", [test])]
        case ast.Subscript(result, test):
            parts = [test]
        case _:
            return None
    return next((part for part in parts if _is_a_floor(part, result)), None)


def _is_a_floor(test: ast.expr, result: ast.expr) -> bool:
    match test:
        case ast.Compare(
            left, [ast.Gt() | ast.GtE()], [ast.Constant() | ast.UnaryOp(operand=ast.Constant())]
        ):
            return ast.dump(left) == ast.dump(result)
    return False
