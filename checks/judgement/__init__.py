"""Claims that no arithmetic settles."""
