"""One fight, as one or two of its numbers change."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Unpack

from hiptoss.core.errors import JobError, listed
from hiptoss.lab.cells import Cell, Outcome
from hiptoss.lab.options import OptionsWithStops, Play
from hiptoss.lab.results import Axis, Column, Entry, Result
from hiptoss.lab.scenario_edits import side_of, sides_of, title_of
from hiptoss.lab.studies.sweep_parameters import Dial, Value, dial
from hiptoss.lab.study import Ask, Study, check_size
from hiptoss.sheets import Scenario
from hiptoss.table.fight import ScenarioLike, as_scenario


def sweep(
    scenario: ScenarioLike, over: Mapping[str, str | Iterable[Value]], **options: Unpack[OptionsWithStops]
) -> Study:
    """`over` gives one or two keys their values: `{"Mei.hp": range(10, 50), "hold-rounds": "1..5"}`."""
    play, fight = Play(**options), as_scenario(scenario)
    if not 1 <= len(over) <= 2:
        raise JobError(f"a sweep turns one or two numbers, and {len(over)} were given")
    dials = [dial(fight, key, values) for key, values in over.items()]
    if len({(each.sheet, each.key) for each in dials}) < len(dials):
        raise JobError(f"{dials[0].name} is given twice: list all its values once")
    check_size(prod(len(each.values) for each in dials))
    first, cells = _cells(fight, dials, play)
    title = f"{title_of(fight)}, by {listed([each.name for each in dials])}"
    followed = side_of(fight, next((each.sheet for each in dials if each.sheet is not None), 0))

    def conduct(ask: Ask) -> Result:
        outcomes = ask(cells)
        undecided = any(outcome.stalemate for outcome in outcomes)
        columns = (
            *(Column(each.name, each.name, "number" if _numeric(each) else "text") for each in dials),
            *[Column("reached", f"Reaches {play.until}", "chance")] * bool(play.until),
            *(Column(f"win:{side}", f"Victory for {side}", "chance") for side in sides_of(fight)),
            *[Column("stalemate", "Still open" if play.rounds else "Stalemate", "chance")] * undecided,
        )
        settings = product(*(each.values for each in dials))
        rows = (_row(dials, values, outcome) for values, outcome in zip(settings, outcomes, strict=True))
        return Result(
            "sweep",
            title,
            {"Rules": fight.rulebook.name} | play.settings(first, cells[0], outcomes),
            tuple(Axis(each.name, each.values) for each in dials),
            columns,
            "reached" if play.until else f"win:{followed}",
            tuple({column.key: row[column.key] for column in columns} for row in rows),
            tuple(dict.fromkeys(note for each in dials for note in each.notes(fight))),
        )

    return Study(title, cells, conduct)


def _cells(fight: Scenario, dials: Sequence[Dial], play: Play) -> tuple[Scenario, list[Cell]]:
    """The first cell's scenario, and all the cells. Hit points need no scenario of their own."""
    # A level goes first, so that a key which it moves can still be set by the other dial.
    others = sorted((each for each in dials if not each.of_points), key=lambda each: each.key != "level")
    scenarios: dict[tuple[Value, ...], Scenario] = {(): fight}
    for each in others:
        scenarios = {
            (*so_far, value): each.turned(scenario, value)
            for (so_far, scenario), value in product(scenarios.items(), each.values)
        }
    shared = dict(zip(scenarios, play.cells(list(scenarios.values())), strict=True))
    checked = {
        (each.name, value): getattr(each.turned(fight, value).fighters[each.sheet or 0], each.key)
        for each in dials
        if each.of_points
        for value in each.values
    }
    cells = []
    for values in product(*(each.values for each in dials)):
        at = {each.name: value for each, value in zip(dials, values, strict=True)}
        spec, (*points,) = shared[tuple(at[each.name] for each in others)]
        for each in dials:
            if each.sheet is not None and each.of_points:
                points[each.sheet] = points[each.sheet]._replace(
                    **{each.key: checked[each.name, at[each.name]]}
                )
        cells.append(Cell(spec, tuple(points)))
    return next(iter(scenarios.values())), cells


def _numeric(turned: Dial) -> bool:
    return all(isinstance(value, int) for value in turned.values)


def _row(dials: Sequence[Dial], values: Sequence[Value], outcome: Outcome) -> dict[str, Entry]:
    return {
        **{each.name: value for each, value in zip(dials, values, strict=True)},
        "reached": outcome.chance(outcome.reached),
        **{f"win:{side}": outcome.chance(share) for side, share in outcome.win.items()},
        "stalemate": outcome.chance(outcome.stalemate),
    }
