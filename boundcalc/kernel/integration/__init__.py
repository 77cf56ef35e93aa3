"""Rigorous values of integrals, series and products, and the facts that bound them."""
