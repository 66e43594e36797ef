"""The proposer and reflector that ask a model."""
