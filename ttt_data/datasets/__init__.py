"""Games as DataFrames of moves, and the training data that is made from those."""
