"""Parts of a described method that take no part in the run."""
