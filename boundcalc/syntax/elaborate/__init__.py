"""A surface tree to a claim: names, definitions, and the readings that are refused."""
