"""The and-or graph of goals, and the samples that guide the search through it."""
