"""Sources for the cells of tables."""
