"""Sources: short expressions that say where the value of a claim comes from. They are parsed, never run."""
