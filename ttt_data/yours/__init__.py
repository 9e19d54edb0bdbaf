"""Adapters that turn your own agents into players, and your own files into datasets."""
