"""Boards, charts and tables, drawn from plain values. Nothing here computes a figure."""
