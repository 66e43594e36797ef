"""Sources for what the paper says of how its runs were set up."""
