"""Terms to plain text, LaTeX and sympy."""
