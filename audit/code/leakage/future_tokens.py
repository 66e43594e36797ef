"""A model of the next token that can see the tokens after it."""

from collections.abc import Iterator

from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.questions.data_flow import Walk
from holdsup.audit.code.questions.data_splits import axis_of, data_behind
from holdsup.audit.code.questions.training import losses
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, only


def sees_later_tokens(code: Code) -> Iterator[Flaw]:
    masks = [
        *code.calls(("tril", "triu", "generate_square_subsequent_mask")),
        *code.calls(["scaled_dot_product_attention"]),
    ]
    causal = {
        call.context.module for call in masks if "attention" not in call.name or call.option("is_causal")
    }
    for loss in losses(code) if causal else ():
        if only(loss.labels).name not in ("view", "reshape", "flatten"):  # One label a position.
            continue
        walk = Walk([loss.predictions], data_behind)
        for value in (each for each in walk if each.context.module in causal):
            if (sequence := _summarised(value)) and _is_also_kept(loss.predictions, sequence, value):
                path = walk.path(value)
                message = (
                    f"`{value.quote}` draws on the end of the sequence and is fed back into every position, "
                    "so the loss of this causal model is computed with later tokens in view"
                )
                yield Flaw(
                    value, message, [*path, loss.call], subject=next((v.label for v in path if v.label), "")
                )


def _summarised(value: Value) -> Value | None:
    """The sequence whose last position, or whose mean over positions, this is."""
    if value.kind is Kind.CALL and value.name == "mean" and value.operands and axis_of(value) == 1:
        return value.operands[0] if not value.option("keepdim") or value.label else None
    index = only(value.inputs[0]) if value.kind is Kind.ITEM else value
    is_last = index.kind is Kind.SEQUENCE and len(index.inputs) > 1 and index.inputs[1].number == -1
    return value.receiver if is_last and index.inputs[0].name == "Slice" else None


def _is_also_kept(logits: Value, sequence: Value, summary: Value) -> bool:
    return sequence in Walk([logits], lambda value: [] if value is summary else data_behind(value))
