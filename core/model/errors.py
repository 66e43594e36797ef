"""The ways in which asking a model fails."""

from holdsup.core.errors import HoldsupError


class ModelError(HoldsupError):
    """No reply came. Nothing was paid or journalled, so the run can be resumed."""


class ReplyError(HoldsupError):
    """The replies were of no use: cut short, refused, or against the schema. A resumed run asks again."""


class BudgetError(HoldsupError):
    """The next request could take the run over its cost ceiling, so it was not sent."""
