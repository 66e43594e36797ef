"""Running a variant in the sandbox, and comparing it with the baseline."""
