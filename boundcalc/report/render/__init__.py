"""A report as text, colour, LaTeX, Markdown or JSON."""
