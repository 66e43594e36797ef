"""Read a paper from the characters and rules on its pages."""
