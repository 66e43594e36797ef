"""One command a file. Each has `register(commands)`, and imports what it needs only when it runs."""
