"""One fighter of a scenario, with other feats than his sheet has."""

from collections.abc import Collection, Iterable

from hiptoss.core.errors import JobError
from hiptoss.lab.cells import Cell, Outcome
from hiptoss.lab.options import Play
from hiptoss.lab.results import Column
from hiptoss.lab.scenario_edits import sheet_named, side_of, sides_of, with_sheet
from hiptoss.sheets import Scenario, feats_of
from hiptoss.sheets.feat_tree import feat_tree

CHANCE = Column("win", "Wins", "chance")


class Trainee:
    def __init__(self, scenario: Scenario, fighter: str | None, play: Play) -> None:
        self.scenario, self.play = scenario, play
        self._number = sheet_named(scenario, fighter)
        self._sheet = scenario.fighters[self._number]
        if not scenario.rulebook.feats:
            raise JobError(f"the {scenario.rulebook.name} rules have no feats")
        self.name = self._sheet.name
        self.side = side_of(scenario, self._number)
        self.enemies = [side for side in sides_of(scenario) if side != self.side]
        self.feats = tuple(taken.label for taken in feats_of(self._sheet, scenario.rulebook))

    def open_after(self, added: Collection[str] = ()) -> dict[str, tuple[str, ...]]:
        """The feats that he could take next, each with those that the rules advise against having with it."""
        sheet = self._sheet.model_copy(update={"feats": (*self.feats, *added)})
        return {
            choice.label: branch.rivals
            for branch in feat_tree(sheet, self.scenario.rulebook).branches
            for choice in branch.choices
            if branch.allowed and not choice.taken
        }

    def cell(self, added: Iterable[str] = (), *, without: str | None = None) -> Cell:
        """A feat that needs the one left out stays, so that each is weighed alone."""
        feats = sorted(feat for feat in (*self.feats, *added) if feat != without)
        changes = {"feats": feats, "waive_prerequisites": True}
        return self.play.cells([with_sheet(self.scenario, self._number, changes)])[0]

    def settings(self, outcomes: Iterable[Outcome]) -> dict[str, str]:
        played = self.play.settings(self.scenario, self.cell(), outcomes)
        return {"Rules": self.scenario.rulebook.name} | played

    def as_he_is(self, outcome: Outcome) -> str:
        chance = CHANCE.shown(outcome.score(self.side))
        return f"With the sheet as it is, {self.name} wins {chance}. A stalemate counts as half a win."
