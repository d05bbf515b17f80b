"""Reads the [[fighters]] tables together, expands their counts and settles their sides."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from hiptoss.core.errors import ScenarioError
from hiptoss.core.input_model import ParseResult
from hiptoss.core.limits import MAX_FIGHTERS, MAX_MISTAKES
from hiptoss.core.text import folded, quoted
from hiptoss.core.values import input_error, list_items, suggestion
from hiptoss.rulebook import Rulebook
from hiptoss.sheets.feats import TakenFeat
from hiptoss.sheets.fighter import Fighter, group_members
from hiptoss.sheets.fighter_checks import place_on_sheet
from hiptoss.sheets.rule_checks import check_sheet


def cast_of(fighters: Iterable[Fighter]) -> tuple[Fighter, ...]:
    """Returns one sheet for each fighter, with his own name, and his side as it was first spelled."""
    sides: dict[str, str] = {}
    cast: list[Fighter] = []
    for fighter in fighters:
        side = sides.setdefault(_side(fighter), fighter.side or fighter.name)
        cast += group_members(fighter.model_copy(update={"side": side}))
    return tuple(cast)


@dataclass(frozen=True, eq=False)
class ListedFighter:
    """This is what [start] has to know of a fighter. None stands for what a mistake on his sheet hides."""

    name: str
    side: str | None
    out: bool
    feats: tuple[TakenFeat, ...] | None


@dataclass
class FighterList:
    """This holds the fighters as far as they could be read, so that one mistake hides no other."""

    sheets: list[Fighter] = field(default_factory=list)
    members: dict[str, ListedFighter] = field(default_factory=dict)  # by folded name
    groups: dict[str, list[ListedFighter]] = field(default_factory=dict)  # by folded name, as written
    complete: bool = True  # every name is known

    def called(self, typed: str) -> list[ListedFighter]:
        """Returns the fighter of that name, or all of a group: `Guard` is `Guard 1` and `Guard 2`."""
        if folded(typed) in self.members:
            return [self.members[folded(typed)]]
        if folded(typed) in self.groups or not self.complete:
            return self.groups.get(folded(typed), [ListedFighter(typed, None, False, None)])
        names = [member.name for member in self.members.values()]
        raise input_error(
            f"nobody is called {quoted(typed)}", suggestion(typed, names, "Use a fighter's name")
        )


def read_fighters(written: object, rulebook: Rulebook | None, scenario: ParseResult) -> FighterList:
    """Reads every sheet, and adds their mistakes to the scenario's."""
    everyone = FighterList()
    tables: list[object] = []
    with scenario.at("fighters"):
        tables = _tables(written)
    for index, table in enumerate(tables):
        if len(scenario.mistakes) >= MAX_MISTAKES:
            scenario.refuse(
                "fighters", f"the last {len(tables) - index} were not read", "Mend the others first"
            )
            everyone.complete = False
            break
        try:
            sheet = Fighter.read(table)
        except ScenarioError as error:
            scenario.mistakes += place_on_sheet(error.mistakes, None, index)
            everyone.complete = False
        else:
            _add_fighter(sheet, everyone, rulebook)
            scenario.mistakes += place_on_sheet(sheet.mistakes, sheet.values.get("name"), index)
    if "fighters" in scenario.unread:
        everyone.complete = False
    _check_numbers(everyone, scenario)
    return everyone


def _tables(written: object) -> list[object]:
    if isinstance(written, Mapping):
        raise input_error("it is one table, not a list of them", f"Start each fighter with {Fighter.SAMPLE}")
    return list_items(written, MAX_FIGHTERS)


def _add_fighter(sheet: ParseResult, everyone: FighterList, rulebook: Rulebook | None) -> None:
    fighter = Fighter.partial(sheet)
    everyone.sheets.append(fighter)
    feats = check_sheet(fighter, rulebook, sheet) if rulebook else None
    if not fighter.name or "count" in sheet.unread or len(everyone.members) > MAX_FIGHTERS:
        everyone.complete = False
        return
    side = None if "side" in sheet.unread else _side(fighter)
    known_feats = None if "feats" in sheet.unread else feats
    group = [
        ListedFighter(each.name, side, each.hp <= 0 and each.max_hp is not None, known_feats)
        for each in group_members(fighter)
    ]
    if twin := next((member for member in group if folded(member.name) in everyone.members), None):
        sheet.refuse(
            "name",
            f"another fighter is already called {quoted(everyone.members[folded(twin.name)].name)}",
            "Give each a name of his own, or write one table with a count",
        )
        everyone.complete = False
    everyone.groups.setdefault(folded(fighter.name), []).extend(group)
    for member in group:
        everyone.members.setdefault(folded(member.name), member)


def _check_numbers(everyone: FighterList, scenario: ParseResult) -> None:
    total = sum(fighter.count or 1 for fighter in everyone.sheets)
    sides = {member.side for member in everyone.members.values()}
    if total > MAX_FIGHTERS:
        scenario.refuse("fighters", f"{total:,} fighters are too many", f"The limit is {MAX_FIGHTERS}")
    elif everyone.complete and len(sides) < 2 and None not in sides:
        scenario.refuse(
            "fighters",
            f"a fight takes two sides, and there is {'only one' if sides else 'nobody'}",
            "Add a [[fighters]] table, or give one of them another side",
        )


def _side(fighter: Fighter) -> str:
    return folded(fighter.side or fighter.name).rstrip(".,;")  # a stray stop must not turn allies into foes
