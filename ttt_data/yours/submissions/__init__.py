"""Open what someone hands in, and find the file that plays. Begin at `unpacking.py`."""
