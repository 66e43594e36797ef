"""How a scientist fails, across many papers."""
