"""The best choice of a free parameter: exact, enclosed, or within a proved factor."""
