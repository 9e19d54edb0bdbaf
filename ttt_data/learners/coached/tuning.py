"""The coached recipe's constants. A win is worth 1."""

# The games.
BATCH = 2048  # games between two fits
CLOSE = 0.05  # moves within about this of the best are played nearly as often as it
TRUST = 0.85  # lambda: how far the rest of the game corrects the coach's guess about a move
OPENING = 0.28  # an opening lasts for up to this share of the cells; half its moves are random
WILD = 0.03  # the share of games that are random throughout, so that odd positions are known too
ROWS_PER_GAME = 5  # at the least

# The fits. The rows are always new, so neither needs weight decay.
COACH_LAYERS = (512, 128, 64)
LAST_RATE = 0.02  # the share of the learning rate left at the end, so that both networks settle
# A position is fitted with a chance in proportion to what the classifier's choice loses there.
ALWAYS_FITTED = 0.125  # from this loss up
REMINDER = 0.05  # the chance for a position that it gets right, so that it does not forget them
HABIT = 0.01  # among moves that are nearly as good, this favours the one that it already likes

# The revision at the end, for the classifier alone.
REVISION = 0.02  # its games, as a share of those before
REVISION_RATE = 0.05  # as a share of the learning rate
DRILL_GAMES = 10_000  # random ones, searched for wins and blocks, for each batch
