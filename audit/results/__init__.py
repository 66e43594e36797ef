"""Result files of any layout, flattened into facts."""
