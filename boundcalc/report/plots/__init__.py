"""Pictures of claims, sweeps and runs."""
