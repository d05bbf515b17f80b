"""The manual's table of limits states what the code enforces."""

import re
from pathlib import Path

from hiptoss.analysis.graph import health_states
from hiptoss.analysis.simulator import sample
from hiptoss.analysis.solver import duel, exact
from hiptoss.core import dice
from hiptoss.forecast import query
from hiptoss.importers import document, reports, rosters
from hiptoss.importers.rosters import cells, workbooks
from hiptoss.lab import building, study
from hiptoss.rulebook import model
from hiptoss.sheets import limits
from hiptoss.table import overrides, referee, roster
from hiptoss.table.journal import storage
from hiptoss.table.parser import commands
from hiptoss.web import guards, hall, serving
from hiptoss.web.fight import room, solvers
from hiptoss.web.lab import questions

PAGE = Path(__file__).parent.parent / "docs" / "limits.md"
UNITS = {"": 1, "kB": 10**3, "MB": 10**6, "GB": 10**9}

ENFORCED = {
    "scenario": [
        [limits.MOST_FILE_BYTES],
        [limits.MOST_FIGHTERS],
        [limits.MOST_HIT_POINTS],
        [0, limits.MOST_SCORE],
        [-limits.MOST_MODIFIER, limits.MOST_MODIFIER],
        [dice.MOST_DICE, dice.MOST_SIDES, dice.MOST_BONUS],
        [limits.MOST_ATTACKS],
        [limits.LOWEST_THREAT, 20, 1, limits.MOST_MULTIPLIER],
        [limits.MOST_FEATS, limits.MOST_MODIFIERS],
        [limits.LONGEST_NAME, limits.LONGEST_LINE, limits.LONGEST_DESCRIPTION],
    ],
    "house rules": [
        [limits.MOST_EXTENDS],
        [model.MOST_ROWS],
        [-model.MOST_AMOUNT, model.MOST_AMOUNT],
        [model.LONGEST_ID, model.LONGEST_NAME, model.LONGEST_ABOUT],
    ],
    "play": [
        [commands.LONGEST_LINE, overrides.LONGEST_NOTE],
        [referee.MOST_ROUNDS_ALONE],
        [storage.MOST_BYTES],
    ],
    "import": [
        [document.MOST_BYTES],
        [document.MOST_LINES],
        [workbooks.MOST_UNPACKED_BYTES],
        [rosters.MOST_ROWS],
        [cells.MOST_COLUMNS],
        [rosters._ABOVE_HEADINGS],
        [reports._MOST_TOLD],
    ],
    "roster": [[roster.MOST_KEPT, roster.MOST_BYTES], [roster.MOST_REMOVED], [roster._PATIENCE]],
    "solve": [[duel.MOST_BYTES], [health_states.MOST_RUNGS], [exact.MOST_STEPS, exact.MOST_STATES]],
    "simulate": [[query.MOST_FIGHTS, query.MOST_WORKERS], [sample.MOST_ROUNDS]],
    "lab": [[study.MOST_CELLS], [building.MOST_FEATS]],
    "web": [
        [questions.MOST_STEPS],
        [guards.MOST_BYTES, guards.MOST_BYTES_FROM_A_SEAT],
        [guards.BURST, guards.PER_SECOND],
        [room.MOST_STREAMS],
        [serving._MOST_CONNECTIONS],
        [hall.MOST_ROOMS],
        [solvers.MOST_SOLVERS],
    ],
}


def test_the_table_of_limits_agrees_with_the_code():
    rows = re.findall(r"^\| (.+?) \| .+? \| (-?\d.*?) \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    stated = {}
    for where, limit in rows:
        figures = re.findall(r"(-?\d+) ?([kMG]B)?", limit.replace(",", ""))
        stated.setdefault(where, []).append([int(number) * UNITS[unit] for number, unit in figures])
    assert stated == ENFORCED
    assert limits.MOST_LEVEL == limits.MOST_SCORE, "they share a row"
