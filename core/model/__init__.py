"""The one way to a model or an agent: answers that fit a schema, tools, a cost ceiling and a journal."""

from holdsup.core.model.agent import run_agent, steers_agents, working_copy
from holdsup.core.model.client import EFFORTS, Conversation, Model
from holdsup.core.model.content import Image, Tool, ToolError
from holdsup.core.model.errors import BudgetError, ModelError, ReplyError
from holdsup.core.model.prices import DEFAULT_MODEL

Claude = Model

__all__ = [
    "DEFAULT_MODEL",
    "EFFORTS",
    "BudgetError",
    "Claude",
    "Conversation",
    "Image",
    "Model",
    "ModelError",
    "ReplyError",
    "Tool",
    "ToolError",
    "run_agent",
    "steers_agents",
    "working_copy",
]
