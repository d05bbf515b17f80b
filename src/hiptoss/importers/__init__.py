"""Other people's stat blocks and rosters in, fighters out."""

from hiptoss.importers.document import MAX_BYTES
from hiptoss.importers.found import Found, Obstacle, Remark, Settled
from hiptoss.importers.reading import read_fighters

__all__ = ["MAX_BYTES", "Found", "Obstacle", "Remark", "Settled", "read_fighters"]
