"""Draw boards and tables from plain values. Nothing here computes a score."""
