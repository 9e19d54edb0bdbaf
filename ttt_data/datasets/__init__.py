"""Games as DataFrames of one-hot moves, and users' files as the same."""
