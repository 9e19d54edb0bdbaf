"""Other people's functions and models, as players."""
