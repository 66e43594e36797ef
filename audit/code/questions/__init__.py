"""What any analysis may ask of the graph: where a value came from, what it is called, what is saved."""
