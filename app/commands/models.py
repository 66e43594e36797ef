"""The flags of every command that can ask a model."""

import argparse

from holdsup.core.model import DEFAULT_MODEL, EFFORTS


def add_model_flags(command: argparse.ArgumentParser, *, max_cost: float) -> None:
    """They arrive as `model`, `agent`, `effort` and `max_cost`, which is how `Model` takes them."""
    group = command.add_argument_group("the model")
    either = group.add_mutually_exclusive_group()
    either.add_argument(
        "--model",
        metavar="ID",
        help=f"a Claude model, or bedrock/ID, vertex/ID or openai/ID (default: {DEFAULT_MODEL})",
    )
    either.add_argument(
        "--agent",
        metavar="COMMAND",
        help="a coding agent instead: a shell command that reads its task on standard input",
    )
    group.add_argument("--effort", choices=EFFORTS, help="how hard the model thinks (default: its own)")
    group.add_argument(
        "--max-cost",
        metavar="USD",
        type=float,
        default=max_cost,
        help="the most to spend on the model; an agent's spending is not seen (default: %(default)s)",
    )
