"""What a study assumes unless it is told otherwise, in Python, at the command line and on the web."""

FIGHTS = 10_000  # to simulate
SEED = 1  # fixed, so that the same study finds its saved cells
FEATS_TO_ADD = 2
LEAST_SHARE = 5  # percent of a fighter's moves, for each family that is tuned
TRIES = 400  # versions of the rules that tuning may solve
