"""Boards as scikit-learn sees them: a transformer, and a splitter for cross-validation."""
