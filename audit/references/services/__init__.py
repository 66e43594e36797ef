"""The online sources. Nothing here is imported by an offline run."""
