"""Reads fighters and scenarios as people write them, checks them against the rules, and writes them back."""

from hiptoss.core.files import read_text
from hiptoss.sheets.feat_tree import FeatTree, feat_tree
from hiptoss.sheets.feats import TakenFeat, check_fighter, feats_of
from hiptoss.sheets.fighter import Fighter, StandingModifier
from hiptoss.sheets.scenario import Scenario
from hiptoss.sheets.scenario_files import examples, load_scenario, scenario_from_bytes
from hiptoss.sheets.start import Start, StartHold
from hiptoss.sheets.weapon import Weapon

__all__ = [
    "FeatTree",
    "Fighter",
    "Scenario",
    "StandingModifier",
    "Start",
    "StartHold",
    "TakenFeat",
    "Weapon",
    "check_fighter",
    "examples",
    "feat_tree",
    "feats_of",
    "load_scenario",
    "read_text",
    "scenario_from_bytes",
]
