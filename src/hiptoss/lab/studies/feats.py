"""These studies find what each feat is worth to a fighter, and the best feats for him to add."""

from collections.abc import Collection, Iterable
from typing import Unpack

from hiptoss.core import defaults
from hiptoss.core.errors import JobError, TooLargeError, listed
from hiptoss.forecast.query import within
from hiptoss.lab.cells import Cell, CellResult
from hiptoss.lab.options import PlayKeywords, StudyOptions
from hiptoss.lab.results import CHANCE, Axis, Column, RowValue
from hiptoss.lab.scenario_edits import sheet_named, side_of, sides_of, with_sheet
from hiptoss.lab.study import MAX_CELLS, Evaluate, Result, Study
from hiptoss.sheets import Scenario, feats_of
from hiptoss.sheets.feat_tree import feat_tree
from hiptoss.table.fight import ScenarioLike, as_scenario

MAX_FEATS = 12
FEW_BUILDS = 100  # up to this many, all are tried unasked
BEAM = 3  # the builds that a search carries on from
_SHOWN = 10
_BUILD_COLUMNS = (Column("build", "Feats to add", "text"), CHANCE, Column("gain", "Gain", "points"))
_FEAT_COLUMNS = (
    Column("feat", "Feat", "text"),
    Column("status", "Status", "text"),
    Column("worth", "Worth", "points"),
    CHANCE._replace(key="with", heading="Wins with it"),
    CHANCE._replace(key="without", heading="Without it"),
)

Build = tuple[str, ...]  # in an order in which they can be taken


class FeatVariants:
    """This makes the cells in which one fighter has other feats than his sheet has."""

    def __init__(self, scenario: Scenario, fighter: str | None, play: StudyOptions) -> None:
        self.scenario, self.play = scenario, play
        self._number = sheet_named(scenario, fighter)
        self._sheet = scenario.fighters[self._number]
        if not scenario.rulebook.feats:
            raise JobError(f"the {scenario.rulebook.name} rules have no feats")
        self.name = self._sheet.name
        self.side = side_of(scenario, self._number)
        self.feats = tuple(taken.label for taken in feats_of(self._sheet, scenario.rulebook))

    def available_after(self, added: Collection[str] = ()) -> dict[str, tuple[str, ...]]:
        """Maps each feat that he could take next to those that the rules advise against having with it."""
        sheet = self._sheet.model_copy(update={"feats": (*self.feats, *added)})
        return {
            choice.label: branch.rivals
            for branch in feat_tree(sheet, self.scenario.rulebook).nodes
            for choice in branch.choices
            if branch.allowed and not choice.taken
        }

    def cell(self, added: Iterable[str] = (), *, without: str | None = None) -> Cell:
        """A feat that needs the one left out stays, so that each is weighed alone."""
        feats = sorted(feat for feat in (*self.feats, *added) if feat != without)
        changes = {"feats": feats, "waive_prerequisites": True}
        return self.play.cells([with_sheet(self.scenario, self._number, changes)])[0]

    def title(self, subject: str) -> str:
        enemies = [side for side in sides_of(self.scenario) if side != self.side]
        return self.play.title(f"{subject}, against {listed(enemies)}")

    def settings(self, results: Iterable[CellResult]) -> dict[str, str]:
        played = self.play.settings(self.cell(), results)
        return {"Rules": self.scenario.rulebook.name} | played

    def baseline(self, outcome: CellResult) -> str:
        chance = CHANCE.shown(outcome.score(self.side))
        return f"With the sheet as it is, {self.name} wins {chance}. A stalemate counts as half a win."


def feats(scenario: ScenarioLike, fighter: str | None = None, **options: Unpack[PlayKeywords]) -> Study:
    """Weighs each feat that a fighter (by default the first) could take next, and each that he has."""
    variants = FeatVariants(as_scenario(scenario), fighter, StudyOptions(**options))
    baseline, side, open_feats = variants.cell(), variants.side, variants.available_after()
    # For each feat: how he stands to it, and the cells with it and without.
    weighed = {
        feat: ("advised against" if clashes else "open", variants.cell([feat]), baseline)
        for feat, clashes in open_feats.items()
    } | {feat: ("taken", baseline, variants.cell(without=feat)) for feat in variants.feats}
    if not weighed:
        raise JobError(f"{variants.name} has no feat, and meets the prerequisites of none")
    cells = list(dict.fromkeys([baseline, *(cell for _, *pair in weighed.values() for cell in pair)]))
    title = variants.title(f"What each feat is worth to {variants.name}")

    def make_result(evaluate: Evaluate) -> Result:
        results = dict(zip(cells, evaluate(cells), strict=True))
        having = {feat: results[cell].score(side) for feat, (_, cell, _) in weighed.items()}
        lacking = {feat: results[cell].score(side) for feat, (_, _, cell) in weighed.items()}
        worth = {feat: having[feat] - lacking[feat] for feat in weighed}
        ranked = sorted(weighed, key=lambda feat: (feat in variants.feats, -round(worth[feat].value, 9)))
        rows: list[dict[str, RowValue]] = [
            {
                "feat": feat,
                "status": weighed[feat][0],
                "worth": worth[feat],
                "with": having[feat],
                "without": lacking[feat],
            }
            for feat in ranked
        ]
        notes = (
            variants.baseline(results[baseline]),
            *variants.play.notes(cells),
            "Worth is in points of the chance to win, for each feat alone: they do not simply add up.",
            *(
                f"The rules advise against having {feat} together with {listed(rivals)}."
                for feat, rivals in open_feats.items()
                if rivals
            ),
        )
        settings, axes = variants.settings(results.values()), (Axis("feat", tuple(ranked)),)
        return Result("feats", title, settings, axes, _FEAT_COLUMNS, "worth", tuple(rows), notes)

    return Study(title, cells, make_result)


def build(
    scenario: ScenarioLike,
    fighter: str | None = None,
    *,
    feats: int = defaults.FEATS_TO_ADD,
    exhaustive: bool = False,
    **options: Unpack[PlayKeywords],
) -> Study:
    """Finds the best `feats` feats to add. Where builds are many, it is a beam search unless `exhaustive`."""
    variants = FeatVariants(as_scenario(scenario), fighter, StudyOptions(**options))
    within("feats", feats, MAX_FEATS)
    if not _extended(variants, [()]):
        raise JobError(f"{variants.name} meets the prerequisites of no further feat")
    every = _every_build(variants, feats, MAX_CELLS - 1 if exhaustive else FEW_BUILDS)
    if exhaustive and not every:
        raise TooLargeError(f"there are too many builds to try them all: the limit is {MAX_CELLS:,}")
    wanted = f"{feats} feats" if feats > 1 else "feat"
    title = variants.title(f"The best {wanted} for {variants.name} to add")

    def make_result(evaluate: Evaluate) -> Result:
        results: dict[Build, CellResult] = {}

        def ranked(builds: list[Build]) -> list[Build]:
            tried = [(), *builds]
            results.update(zip(tried, evaluate([variants.cell(each) for each in tried]), strict=True))
            return sorted(builds, key=lambda each: -round(results[each].score(variants.side).value, 9))

        if every:
            best = ranked(every)
            search = f"exhaustive, of all {len(every):,} builds"
        else:
            best = [()]
            while len(best[0]) < feats and (further := _extended(variants, best[:BEAM])):
                best = ranked(further)
            search = f"not exhaustive: one feat at a time was added to the best {BEAM} builds so far"
        scores = {", ".join(each): results[each].score(variants.side) for each in best[:_SHOWN]}
        before = results[()].score(variants.side)
        rows: list[dict[str, RowValue]] = [
            {"build": name, "win": score, "gain": score - before} for name, score in scores.items()
        ]
        notes = [variants.baseline(results[()]), *variants.play.notes([variants.cell()])]
        if len(best[0]) < feats:
            notes.append(f"Only {len(best[0])} can be added.")
        if not every:
            notes.append("A better build may exist, of feats that are worth little until they are together.")
        settings = variants.settings(results.values()) | {"Search": search}
        axes = (Axis("build", tuple(scores)),)
        return Result("build", title, settings, axes, _BUILD_COLUMNS, "gain", tuple(rows), tuple(notes))

    if every:
        return Study(title, [variants.cell(each) for each in [(), *every]], make_result)
    book = variants.scenario.rulebook
    untaken = sum(len(book.feat_choices(feat)) or 1 for feat in book.feats.values()) - len(variants.feats)
    return Study(title, 1 + len(_extended(variants, [()])) + (feats - 1) * BEAM * untaken, make_result)


def _every_build(variants: FeatVariants, feats: int, most: int) -> list[Build]:
    """Lists every build, or none if there are more than `most`, or were on the way."""
    builds: list[Build] = [()]
    for _ in range(feats):
        builds = _extended(variants, builds, most) or builds
        if len(builds) > most:
            return []
    return builds


def _extended(variants: FeatVariants, builds: Iterable[Build], most: int = MAX_CELLS) -> list[Build]:
    """Adds to each build every one feat that the rules allow and advise. It stops soon after `most`."""
    found: dict[frozenset[str], Build] = {}
    for each in builds:
        for feat, clashes in variants.available_after(each).items():
            if not clashes:
                found.setdefault(frozenset((*each, feat)), (*each, feat))
        if len(found) > most:
            break
    return list(found.values())
