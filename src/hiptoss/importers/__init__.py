"""This package reads stat blocks, Foundry VTT actors and spreadsheets into fighters."""

from hiptoss.importers.document import MAX_BYTES
from hiptoss.importers.model import FoundCreature, ImportOptions, Obstacle, Remark
from hiptoss.importers.reader import NoStatBlockError, read_fighters, refuse_as_scenario
from hiptoss.importers.wrong_files import WrongFileError

__all__ = [
    "MAX_BYTES",
    "FoundCreature",
    "ImportOptions",
    "NoStatBlockError",
    "Obstacle",
    "Remark",
    "WrongFileError",
    "read_fighters",
    "refuse_as_scenario",
]
