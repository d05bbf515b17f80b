"""Reads fighters and scenarios as people write them, checks them against the rules, and writes them back."""

from hiptoss.core.files import read_text
from hiptoss.rulebook.effects import Effect, StandingModifier
from hiptoss.sheets.actions import SpecialAction
from hiptoss.sheets.defenses import Defense
from hiptoss.sheets.feat_tree import FeatTree, feat_tree
from hiptoss.sheets.feats import TakenFeat, feats_of
from hiptoss.sheets.fighter import Fighter
from hiptoss.sheets.rule_checks import check_fighter, check_sheet
from hiptoss.sheets.scenario import Scenario
from hiptoss.sheets.scenario_files import examples, load_scenario, scenario_from_bytes
from hiptoss.sheets.start import Start, StartHold
from hiptoss.sheets.weapon import Weapon

__all__ = [
    "Defense",
    "Effect",
    "FeatTree",
    "Fighter",
    "Scenario",
    "SpecialAction",
    "StandingModifier",
    "Start",
    "StartHold",
    "TakenFeat",
    "Weapon",
    "check_fighter",
    "check_sheet",
    "examples",
    "feat_tree",
    "feats_of",
    "load_scenario",
    "read_text",
    "scenario_from_bytes",
]
