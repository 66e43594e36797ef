"""Read bibliographies and citations, in whatever form they come."""
