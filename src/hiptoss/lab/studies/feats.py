"""What each feat is worth to one fighter."""

from typing import Unpack

from hiptoss.core.errors import JobError, listed
from hiptoss.lab.options import Options, Play
from hiptoss.lab.results import Axis, Column, Entry, Result
from hiptoss.lab.studies.feat_variants import CHANCE, Trainee
from hiptoss.lab.study import Ask, Study
from hiptoss.table.fight import ScenarioLike, as_scenario

_COLUMNS = (
    Column("feat", "Feat", "text"),
    Column("status", "Status", "text"),
    Column("worth", "Worth", "points"),
    CHANCE._replace(key="with", heading="Wins with it"),
    CHANCE._replace(key="without", heading="Without it"),
)


def feats(scenario: ScenarioLike, fighter: str | None = None, **options: Unpack[Options]) -> Study:
    """Each feat that he could take next, and each that he has. With no name, the first fighter."""
    trainee = Trainee(as_scenario(scenario), fighter, Play(**options))
    as_he_is, side, open_feats = trainee.cell(), trainee.side, trainee.open_after()
    # For each feat: how he stands to it, and the cells with it and without.
    weighed = {
        feat: ("advised against" if clashes else "open", trainee.cell([feat]), as_he_is)
        for feat, clashes in open_feats.items()
    } | {feat: ("taken", as_he_is, trainee.cell(without=feat)) for feat in trainee.feats}
    if not weighed:
        raise JobError(f"{trainee.name} has no feat, and meets the prerequisites of none")
    cells = list(dict.fromkeys([as_he_is, *(cell for _, *pair in weighed.values() for cell in pair)]))
    title = f"What each feat is worth to {trainee.name}, against {listed(trainee.enemies)}"

    def conduct(ask: Ask) -> Result:
        outcomes = dict(zip(cells, ask(cells), strict=True))
        having = {feat: outcomes[cell].score(side) for feat, (_, cell, _) in weighed.items()}
        lacking = {feat: outcomes[cell].score(side) for feat, (_, _, cell) in weighed.items()}
        worth = {feat: having[feat] - lacking[feat] for feat in weighed}
        ranked = sorted(weighed, key=lambda feat: (feat in trainee.feats, -round(worth[feat].value, 9)))
        rows: list[dict[str, Entry]] = [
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
            trainee.as_he_is(outcomes[as_he_is]),
            "Worth is in points of the chance to win, for each feat alone: they do not simply add up.",
            *(
                f"The rules advise against having {feat} together with {listed(rivals)}."
                for feat, rivals in open_feats.items()
                if rivals
            ),
        )
        settings, axes = trainee.settings(outcomes.values()), (Axis("feat", tuple(ranked)),)
        return Result("feats", title, settings, axes, _COLUMNS, "worth", tuple(rows), notes)

    return Study(title, cells, conduct)
