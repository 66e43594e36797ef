"""The proposer and reflector that ask Claude."""
