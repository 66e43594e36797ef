"""The proposer and reflector that need no model."""
