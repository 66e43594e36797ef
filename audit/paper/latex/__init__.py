"""LaTeX: spliced, cleaned and repaired as text, then parsed by pylatexenc and rendered."""
