"""This study follows one fight as one or two of its numbers change."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Unpack

from hiptoss.core.errors import JobError, listed
from hiptoss.lab.cells import Cell
from hiptoss.lab.options import PlayAndStopKeywords, StudyOptions
from hiptoss.lab.results import Axis, Column
from hiptoss.lab.scenario_edits import side_of, sides_of, title_of
from hiptoss.lab.studies.sweep_parameters import SweepParameter, SweepValue, sweep_parameter
from hiptoss.lab.study import Evaluate, Result, Study, check_size
from hiptoss.sheets import Scenario
from hiptoss.table.fight import ScenarioLike, as_scenario


def sweep(
    scenario: ScenarioLike,
    over: Mapping[str, str | Iterable[SweepValue]],
    **options: Unpack[PlayAndStopKeywords],
) -> Study:
    """`over` gives one or two keys their values: `{"Mei.hp": range(10, 50), "hold-rounds": "1..5"}`."""
    play, fight = StudyOptions(**options), as_scenario(scenario)
    if not 1 <= len(over) <= 2:
        raise JobError(f"a sweep turns one or two numbers, and {len(over)} were given")
    parameters = [sweep_parameter(fight, key, values) for key, values in over.items()]
    if len({(each.sheet, each.key) for each in parameters}) < len(parameters):
        raise JobError(f"{parameters[0].name} is given twice: list all its values once")
    check_size(prod(len(each.values) for each in parameters))
    cells = _cells(fight, parameters, play)
    title = play.title(f"{title_of(fight)}, by {listed([each.with_values for each in parameters])}")
    followed = side_of(fight, next((each.sheet for each in parameters if each.sheet is not None), 0))

    def make_result(evaluate: Evaluate) -> Result:
        results = evaluate(cells)
        wins = (Column(f"win:{side}", f"Victory for {side}", "chance") for side in sides_of(fight))
        columns = (*(each.column for each in parameters), *play.columns(results, *wins))
        places = product(*([(each.name, value) for value in each.values] for each in parameters))
        rows = ({**dict(place), **result.chances()} for place, result in zip(places, results, strict=True))
        return Result(
            "sweep",
            title,
            {"Rules": fight.rulebook.name} | play.settings(cells[0], results),
            tuple(Axis(each.name, each.values) for each in parameters),
            columns,
            "reached" if play.until else f"win:{followed}",
            tuple({column.key: row[column.key] for column in columns} for row in rows),
            (*dict.fromkeys(note for each in parameters for note in each.notes(fight)), *play.notes(cells)),
        )

    return Study(title, cells, make_result)


def _cells(
    fight: Scenario, parameters: Sequence[SweepParameter], play: StudyOptions, *, apart: bool = True
) -> list[Cell]:
    """Hit points that a cell keeps `apart` need no scenario of their own, which spares making thousands."""
    pools = {
        each: each.sheet for each in parameters if apart and each.sheet is not None and each.is_hit_points
    }
    # A level goes first, so that a key which it moves can still be set by the other parameter.
    others = sorted((each for each in parameters if each not in pools), key=lambda each: each.key != "level")
    scenarios: dict[tuple[SweepValue, ...], Scenario] = {(): fight}
    for each in others:
        scenarios = {
            (*so_far, value): each.applied(scenario, value)
            for (so_far, scenario), value in product(scenarios.items(), each.values)
        }
    shared = dict(zip(scenarios, play.cells(list(scenarios.values())), strict=True))
    if pools and not all(cell.points for cell in shared.values()):
        return _cells(fight, parameters, play, apart=False)
    checked = {
        (each, value): getattr(each.applied(fight, value).fighters[sheet], each.key)
        for each, sheet in pools.items()
        for value in each.values
    }
    cells = []
    for values in product(*(each.values for each in parameters)):
        at = dict(zip(parameters, values, strict=True))
        spec, (*points,) = shared[tuple(at[each] for each in others)]
        for each, sheet in pools.items():
            points[sheet] = points[sheet]._replace(**{each.key: checked[each, at[each]]})
        cells.append(Cell(spec, tuple(points)))
    return cells
