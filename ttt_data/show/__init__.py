"""Draw boards, charts and tables from plain values. Nothing here computes a score."""
