"""Find the results that some words point to."""
