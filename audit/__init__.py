"""From a folder to its paper, results, claims and their verdicts; and the engine that applies rules."""
