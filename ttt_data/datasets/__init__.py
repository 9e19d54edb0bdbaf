"""Games as DataFrames."""
