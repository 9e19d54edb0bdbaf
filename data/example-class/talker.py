"""Made up: asks a person to move."""


def choose(board):
    return int(input(f"Your move on {board}: "))
