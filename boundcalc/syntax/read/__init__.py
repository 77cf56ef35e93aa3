"""Text to a surface tree that keeps all that was written."""
