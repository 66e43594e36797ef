"""The sources that a package declares."""
