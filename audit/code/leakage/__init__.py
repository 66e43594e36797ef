"""Test data, or its answers, reaching the model or the choice of model."""
