"""Whether a cited work bears on the sentence that cites it."""
