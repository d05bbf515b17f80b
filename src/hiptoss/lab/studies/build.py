"""The best feats for one fighter to add."""

from collections.abc import Iterable
from typing import Unpack

from hiptoss.core.errors import JobError, TooLargeError, listed
from hiptoss.forecast.query import within
from hiptoss.lab.cells import Outcome
from hiptoss.lab.options import Options, Play
from hiptoss.lab.results import Axis, Column, Entry, Result
from hiptoss.lab.studies.feat_variants import CHANCE, Trainee
from hiptoss.lab.study import MAX_CELLS, Ask, Study
from hiptoss.table.fight import ScenarioLike, as_scenario

MAX_FEATS = 12
FEW_BUILDS = 100  # up to this many, all are tried unasked
BEAM = 3  # the builds that a search carries on from
_SHOWN = 10
_COLUMNS = (Column("build", "Feats to add", "text"), CHANCE, Column("gain", "Gain", "points"))

Build = tuple[str, ...]  # in an order in which they can be taken


def build(
    scenario: ScenarioLike,
    fighter: str | None = None,
    *,
    feats: int = 2,
    exhaustive: bool = False,
    **options: Unpack[Options],
) -> Study:
    """The best `feats` feats to add to his sheet. Where builds are many, it searches unless `exhaustive`."""
    trainee = Trainee(as_scenario(scenario), fighter, Play(**options))
    within("feats", feats, MAX_FEATS)
    if not _grown(trainee, [()]):
        raise JobError(f"{trainee.name} meets the prerequisites of no further feat")
    every = _every_build(trainee, feats, MAX_CELLS - 1 if exhaustive else FEW_BUILDS)
    if exhaustive and not every:
        raise TooLargeError(f"there are too many builds to try them all: the limit is {MAX_CELLS:,}")
    wanted = f"{feats} feats" if feats > 1 else "feat"
    title = f"The best {wanted} for {trainee.name} to add, against {listed(trainee.enemies)}"

    def conduct(ask: Ask) -> Result:
        outcomes: dict[Build, Outcome] = {}

        def ranked(builds: list[Build]) -> list[Build]:
            tried = [(), *builds]
            outcomes.update(zip(tried, ask([trainee.cell(each) for each in tried]), strict=True))
            return sorted(builds, key=lambda each: -round(outcomes[each].score(trainee.side).value, 9))

        if every:
            best = ranked(every)
            search = f"exhaustive, of all {len(every):,} builds"
        else:
            best = [()]
            while len(best[0]) < feats and (further := _grown(trainee, best[:BEAM])):
                best = ranked(further)
            search = f"not exhaustive: one feat at a time was added to the best {BEAM} builds so far"
        scores = {", ".join(each): outcomes[each].score(trainee.side) for each in best[:_SHOWN]}
        before = outcomes[()].score(trainee.side)
        rows: list[dict[str, Entry]] = [
            {"build": name, "win": score, "gain": score - before} for name, score in scores.items()
        ]
        notes = [trainee.as_he_is(outcomes[()])]
        if len(best[0]) < feats:
            notes.append(f"Only {len(best[0])} can be added.")
        if not every:
            notes.append("A better build may exist, of feats that are worth little until they are together.")
        settings = trainee.settings(outcomes.values()) | {"Search": search}
        axes = (Axis("build", tuple(scores)),)
        return Result("build", title, settings, axes, _COLUMNS, "gain", tuple(rows), tuple(notes))

    if every:
        return Study(title, [trainee.cell(each) for each in [(), *every]], conduct)
    book = trainee.scenario.rulebook
    untaken = sum(len(book.feat_choices(feat)) or 1 for feat in book.feats.values()) - len(trainee.feats)
    return Study(title, 1 + len(_grown(trainee, [()])) + (feats - 1) * BEAM * untaken, conduct)


def _every_build(trainee: Trainee, feats: int, most: int) -> list[Build]:
    """Empty if there are more than `most`, or were on the way."""
    builds: list[Build] = [()]
    for _ in range(feats):
        builds = _grown(trainee, builds, most) or builds
        if len(builds) > most:
            return []
    return builds


def _grown(trainee: Trainee, builds: Iterable[Build], most: int = MAX_CELLS) -> list[Build]:
    """Each build with one more feat that the rules allow and advise. It stops soon after `most`."""
    found: dict[frozenset[str], Build] = {}
    for each in builds:
        for feat, clashes in trainee.open_after(each).items():
            if not clashes:
                found.setdefault(frozenset((*each, feat)), (*each, feat))
        if len(found) > most:
            break
    return list(found.values())
