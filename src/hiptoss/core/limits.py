"""Sets how large a scenario may be. Each limit is far above real use."""

MAX_FILE_BYTES = 1_000_000
MAX_EXTENDS = 10  # house-rule files in a chain
MAX_FIGHTERS = 200  # with every count expanded

MAX_HIT_POINTS = 10_000
MAX_LEVEL = 100
MAX_SCORE = 100  # an ability, or ranks in a skill
MAX_MODIFIER = 200  # either way: armor classes and every bonus
MAX_ATTACKS = 12
MAX_MULTIPLIER = 6
LOWEST_THREAT = 10  # anything lower is more likely a multiplier under the wrong key
MAX_FEATS = 50
MAX_ROW_EFFECTS = 10  # of a move or a counter, on a hit or on a miss
MAX_MODIFIERS = 50
MAX_WEAPONS = 12
MAX_ACTIONS = 30
MAX_USES = 100
MAX_KINDS = 40  # in one list: a weapon's kinds, immunities, resistances, damage reductions
MAX_NOTES = 50
MAX_SAVE = 30  # the number that an old-school save has to reach

MAX_NAME_LENGTH = 100
MAX_LINE_LENGTH = 200  # a title, a feat, the note of a modifier or an effect
MAX_NOTE_LENGTH = 500  # a line of `notes`, or a weapon or an action written as text
MAX_DESCRIPTION_LENGTH = 5_000

MAX_KEYS = 60  # in one table
MAX_MISTAKES = 100  # past this, the remaining fighters are not read
