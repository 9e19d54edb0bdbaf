"""Pictures: boards as drawings, and DataFrames as matplotlib figures."""
