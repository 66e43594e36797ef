"""From a folder to its paper, results, claims and their bindings; and the engine that applies rules."""
