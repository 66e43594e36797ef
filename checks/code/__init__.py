"""Rules that read the code that ran."""
