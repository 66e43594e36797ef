"""Sources for comparisons and rankings, as tests between the cells of tables."""
