"""Pictures: boards as SVG, and DataFrames as matplotlib figures."""
