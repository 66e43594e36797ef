"""What experiment trackers and evaluation harnesses save."""
