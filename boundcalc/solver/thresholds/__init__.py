"""Where a claim in one variable starts or stops holding."""
