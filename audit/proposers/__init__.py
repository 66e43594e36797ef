"""Each proposer suggests a source for a claim, and how firmly the words point to it. None gives a verdict."""
