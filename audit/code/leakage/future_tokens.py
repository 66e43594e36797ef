"""A model of the next token that can see the tokens after it."""

from collections.abc import Iterator

from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.questions.data_flow import Walk, unconverted
from holdsup.audit.code.questions.data_splits import axis_of, data_behind
from holdsup.audit.code.questions.training import losses
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, only

_POOLINGS = ("avg_pool1d", "max_pool1d", "adaptive_avg_pool1d")
_REDUCTIONS = ("mean", "sum", "amax")
#: Calls that leave each block's summary at that block's place.
_IN_PLACE = ("", "transpose", "permute", "contiguous", "linear", "relu", "gelu", "tanh")


def sees_later_tokens(code: Code) -> Iterator[Flaw]:
    yield from _whole_sequence_summaries(code)
    yield from _own_block_summaries(code)


def _own_block_summaries(code: Code) -> Iterator[Flaw]:
    """Blocks of positions are pooled, and spread back over themselves with no shift in between."""
    predicting = {loss.call.context.module: loss.call for loss in losses(code) if _is_next_token(loss.labels)}
    for spread in code.calls(["repeat_interleave"]):
        if not (loss := predicting.get(spread.context.module)) or not spread.operands:
            continue
        summary = only(spread.operands[0])
        while summary.kind is Kind.CALL and summary.name in _IN_PLACE and summary.operands:
            summary = only(summary.operands[0] if summary.name else summary.operands[-1])
        if _pools_blocks(summary):
            message = (
                f"`{summary.quote}` sums up each block and is given to every position of that same block, "
                "so the next token is predicted with later tokens in view"
            )
            yield Flaw(summary, message, [summary, spread, loss], subject=summary.label)


def _is_next_token(labels: Value) -> bool:
    """`tokens[:, 1:]`, however it is then reshaped."""
    labels = unconverted(labels)
    index = only(labels.inputs[0]) if labels.kind is Kind.ITEM else labels
    last = index.inputs[-1] if index.kind is Kind.SEQUENCE and index.inputs else index
    return last.name == "Slice" and last.inputs[0].number == 1


def _pools_blocks(value: Value) -> bool:
    if value.kind is not Kind.CALL or not value.operands:
        return False
    is_in_blocks = only(value.operands[0]).name in ("view", "reshape", "unflatten")
    return value.name in _POOLINGS or (value.name in _REDUCTIONS and is_in_blocks and axis_of(value) == 2)


def _whole_sequence_summaries(code: Code) -> Iterator[Flaw]:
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
