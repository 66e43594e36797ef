"""Run records: what a command was, which code it executed, and which files it wrote."""
