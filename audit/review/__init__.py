"""A review: a model or an agent reads, and holdsup sets the tasks and verifies what comes back."""
