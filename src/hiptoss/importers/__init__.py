"""Other people's stat blocks and rosters in, fighters out."""

from hiptoss.importers.document import MAX_BYTES
from hiptoss.importers.model import FoundCreature, ImportOptions, Obstacle, Remark
from hiptoss.importers.reader import read_fighters

__all__ = ["MAX_BYTES", "FoundCreature", "ImportOptions", "Obstacle", "Remark", "read_fighters"]
