"""Sources for the numbers in sentences."""
