"""From many attempts to one method, with its ablations and its confirmation."""
