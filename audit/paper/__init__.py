"""Papers, read into passages and tables whose every character knows its place in the source."""
