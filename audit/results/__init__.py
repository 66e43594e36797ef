"""Result files of any layout, read into result tables."""
