"""The one client for Claude: answers that fit a schema, a loop over tools, a cost ceiling and a journal."""

from holdsup.core.model.client import Claude, Conversation
from holdsup.core.model.content import Image, Tool, ToolError
from holdsup.core.model.errors import BudgetError, ModelError, ReplyError
from holdsup.core.model.prices import DEFAULT_MODEL

__all__ = [
    "DEFAULT_MODEL",
    "BudgetError",
    "Claude",
    "Conversation",
    "Image",
    "ModelError",
    "ReplyError",
    "Tool",
    "ToolError",
]
