"""Made up: minimax on rows of "X", "O" and None, which answers with (row, column)."""

from functools import cache

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def replies(marks):
    mover = "X" if marks.count("X") == marks.count("O") else "O"
    return {n: (*marks[:n], mover, *marks[n + 1 :]) for n in range(9) if marks[n] is None}


@cache
def value(marks):
    if any(marks[a] and marks[a] == marks[b] == marks[c] for a, b, c in LINES):
        return -1
    return max((-value(after) for after in replies(marks).values()), default=0)


def choose(grid):
    options = replies(tuple(mark for row in grid for mark in row))
    return divmod(min(options, key=lambda cell: value(options[cell])), 3)
