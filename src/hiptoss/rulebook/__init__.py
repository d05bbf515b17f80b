"""Holds rule sets as validated data: moves, counters, blocks, feats and rulings."""

from hiptoss.rulebook.library import BUILTIN, STYLES, builtin
from hiptoss.rulebook.model import Block, Counter, Family, Feat, Move, Rulebook

__all__ = ["BUILTIN", "STYLES", "Block", "Counter", "Family", "Feat", "Move", "Rulebook", "builtin"]
