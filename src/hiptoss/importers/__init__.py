"""This package reads stat blocks, Foundry VTT actors and spreadsheets into fighters."""

from hiptoss.importers.document import MAX_BYTES
from hiptoss.importers.model import FoundCreature, ImportOptions, Obstacle, Remark
from hiptoss.importers.reader import read_fighters

__all__ = ["MAX_BYTES", "FoundCreature", "ImportOptions", "Obstacle", "Remark", "read_fighters"]
