"""holdsup.sources.toml: the sources that a package declares for its own claims."""
