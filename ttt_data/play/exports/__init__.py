"""Players as files for other languages, and as agents for other libraries."""
