"""The scientists: one explores a table, one improves a baseline. Each is handed the audit as its gate."""
