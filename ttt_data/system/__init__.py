"""Files, signals, progress and versions: what any program needs."""
