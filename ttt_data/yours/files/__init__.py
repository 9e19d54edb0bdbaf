"""Users' files of moves, checked and turned into the standard dataset."""
