"""Evidence of what happened: run records, replays, saved predictions and splits, and git history."""
