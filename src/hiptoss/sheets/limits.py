"""How large a scenario may be. Each limit is far above real use, so that absurd input is refused at once."""

MOST_FILE_BYTES = 1_000_000
MOST_EXTENDS = 10  # house-rule files in a chain
MOST_FIGHTERS = 200  # with every count expanded

MOST_HIT_POINTS = 10_000
MOST_LEVEL = 100
MOST_SCORE = 100  # an ability, or ranks in a skill
MOST_MODIFIER = 200  # either way: armor classes and every bonus
MOST_ATTACKS = 12
MOST_MULTIPLIER = 6
LOWEST_THREAT = 10  # anything lower is more likely a multiplier under the wrong key
MOST_FEATS = 50
MOST_MODIFIERS = 50

LONGEST_NAME = 100
LONGEST_LINE = 200  # a title, a note, a feat, a weapon written as text
LONGEST_DESCRIPTION = 5_000

MOST_KEYS = 60  # in one table
MOST_MISTAKES = 100  # past this, the remaining fighters are not read
