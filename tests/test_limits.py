"""The manual's table of limits states what the code enforces."""

import re
from pathlib import Path

from hiptoss.analysis import disk_cache, odds
from hiptoss.analysis.graph import health_states
from hiptoss.analysis.simulator import sample
from hiptoss.analysis.solver import exact, score_table
from hiptoss.core import dice, limits
from hiptoss.forecast import query, rating
from hiptoss.importers import batches, document, reports, rosters
from hiptoss.importers.d20 import blocks
from hiptoss.importers.obsidian import notes
from hiptoss.importers.old_school import traits
from hiptoss.importers.rosters import cells, workbooks
from hiptoss.lab import study
from hiptoss.lab.studies import feats as feat_studies
from hiptoss.rulebook import vocabulary
from hiptoss.table import overrides, referee, roster
from hiptoss.table.journal import storage
from hiptoss.table.parser import commands
from hiptoss.web import guards, open_fights, server
from hiptoss.web.fight import room, solver_task, win_chances
from hiptoss.web.lab import questions

PAGE = Path(__file__).parent.parent / "docs" / "limits.md"
UNITS = {"": 1, "kB": 10**3, "MB": 10**6, "GB": 10**9}

ENFORCED = {
    "scenario": [
        [limits.MAX_FILE_BYTES],
        [limits.MAX_FIGHTERS],
        [limits.MAX_HIT_POINTS],
        [0, limits.MAX_SCORE],
        [-limits.MAX_MODIFIER, limits.MAX_MODIFIER],
        [dice.MAX_DICE, dice.MAX_SIDES, dice.MAX_BONUS],
        [limits.MAX_ATTACKS],
        [limits.LOWEST_THREAT, 20, 1, limits.MAX_MULTIPLIER],
        [limits.MAX_FEATS, limits.MAX_MODIFIERS],
        [limits.MAX_WEAPONS, limits.MAX_ACTIONS, limits.MAX_USES],
        [limits.MAX_KINDS],
        [limits.MAX_SAVE],
        [limits.MAX_NOTES, limits.MAX_NOTE_LENGTH],
        [limits.MAX_NAME_LENGTH, limits.MAX_LINE_LENGTH, limits.MAX_DESCRIPTION_LENGTH],
    ],
    "house rules": [
        [limits.MAX_EXTENDS],
        [vocabulary.MAX_ROWS],
        [-vocabulary.MAX_AMOUNT, vocabulary.MAX_AMOUNT],
        [vocabulary.MAX_ID_LENGTH, vocabulary.MAX_NAME_LENGTH, vocabulary.MAX_ABOUT_LENGTH],
        [limits.MAX_ROW_EFFECTS, vocabulary.MAX_AMOUNT],
    ],
    "play": [
        [commands.MAX_LINE_LENGTH, limits.MAX_NOTE_LENGTH],
        [overrides.conditions.MAX_ROUNDS, limits.MAX_MODIFIERS],
        [referee.MAX_ROUNDS_ALONE],
        [odds.MAX_WAYS, odds.MAX_WAYS_FOR_A_MENU],
        [storage.MAX_BYTES],
    ],
    "import": [
        [document.MAX_BYTES],
        [batches.MAX_FILES],
        [document.MAX_LINES],
        [blocks._LONGEST_VALUE, notes._LONGEST_TEXT],
        [workbooks.MAX_UNPACKED_BYTES],
        [rosters.MAX_ROWS],
        [cells._TALLEST_ROW],
        [cells.MAX_COLUMNS],
        [rosters._ABOVE_HEADINGS],
        [traits.MAX_LINES],
        [reports._MAX_LISTED],
    ],
    "roster": [[roster.MAX_KEPT, roster.MAX_BYTES], [roster.MAX_REMOVED], [roster._LOCK_TIMEOUT]],
    "solve": [
        [score_table.MAX_BYTES],
        [health_states.MAX_HEALTH_STATES],
        [exact.MAX_STEPS_FOR_DUEL, exact.MAX_STEPS_FOR_BEST],
        [exact.MAX_STEPS, exact.MAX_STATES],
        [disk_cache.MAX_BYTES],
    ],
    "simulate": [[query.MAX_FIGHTS, query.MAX_WORKERS], [sample.MAX_ROUNDS]],
    "rate": [[rating.MAX_ROUNDS], [rating.FEWEST_FIGHTS, rating.USUAL_FIGHTS]],
    "lab": [[study.MAX_CELLS], [feat_studies.MAX_FEATS]],
    "web": [
        [questions.MAX_STEPS],
        [guards.MAX_BYTES, guards.MAX_BYTES_FROM_A_SEAT],
        [guards.BURST, guards.PER_SECOND],
        [room.MAX_STREAMS],
        [server._MAX_CONNECTIONS],
        [open_fights.MAX_OPEN_FIGHTS],
        [solver_task.MAX_SOLVERS],
        [win_chances.MAX_FIGHTERS],
    ],
}


def test_the_table_of_limits_agrees_with_the_code():
    rows = re.findall(r"^\| (.+?) \| .+? \| (-?\d.*?) \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    stated = {}
    for where, limit in rows:
        figures = re.findall(r"(-?\d+) ?([kMG]B)?", limit.replace(",", ""))
        stated.setdefault(where, []).append([int(number) * UNITS[unit] for number, unit in figures])
    assert stated == ENFORCED
    assert limits.MAX_LEVEL == limits.MAX_SCORE, "they share a row"
