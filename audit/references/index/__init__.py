"""A local index of publication records."""
