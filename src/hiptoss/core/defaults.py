"""What a study assumes unless it is told otherwise, in Python, at the command line and on the web."""

FIGHTS = 10_000  # to simulate
SEED = 1  # fixed, so that the same study finds its saved cells
FEATS_TO_ADD = 2
