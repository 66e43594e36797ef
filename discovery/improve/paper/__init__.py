"""The paper, from the results to the audited package."""
