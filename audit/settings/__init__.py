"""How runs were set up, by their code and configuration, and what the paper says of that."""
