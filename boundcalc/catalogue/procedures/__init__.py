"""The entries that are more than one formula: those over lists, and those defined by an equation."""
