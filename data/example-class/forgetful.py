"""Made up: takes the centre, corners and edges in turn, but forgets the last edge."""


def choose(board):
    for cell in (4, 0, 2, 6, 8, 1, 3, 5):
        if board[cell] == ".":
            return cell
