"""Where ideas come from, and the changes that they become."""
