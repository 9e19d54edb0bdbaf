"""Made up: moves at random, and counts squares from 1."""

import random


def choose(board):
    return random.choice([square for square, mark in enumerate(board, start=1) if mark == "."])
