"""What any program needs, whatever its game: files, signals, range checks and progress bars."""
