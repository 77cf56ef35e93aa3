"""Looking for a counterexample, and making it short."""
