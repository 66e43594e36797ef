"""The user's project: what is in it, and what no idea may touch."""
