"""A model as a reviewer that can read the artefacts. It proposes, and code decides."""
