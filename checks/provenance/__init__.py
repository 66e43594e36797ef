"""Rules from what happened: run records, saved predictions, replays and git history."""
