"""Defines a scenario: the rule set, the fighters, and the position that they start from."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import Field

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.input_model import InputModel, ParseResult, table_items
from hiptoss.core.limits import MAX_DESCRIPTION_LENGTH
from hiptoss.core.text import nearest, slug
from hiptoss.core.values import line_text, text
from hiptoss.rulebook import BUILTIN, Rulebook, builtin
from hiptoss.rulebook.merge import merged
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.rulebook.warnings import rule_warnings
from hiptoss.sheets.fighter import Fighter
from hiptoss.sheets.fighter_checks import reword_for_rules
from hiptoss.sheets.fighter_list import cast_of, read_fighters
from hiptoss.sheets.house_rules import ResolvedRules, load_rules, stated_rulings
from hiptoss.sheets.rule_checks import check_fighter
from hiptoss.sheets.start import Start, read_start
from hiptoss.sheets.toml_writer import as_toml

_USUAL_RULES = "martial-arts"


def _table(value: object) -> dict[str, Any]:
    return dict(table_items(value, "a heading, such as [rulings], with its keys on the lines below"))


class Scenario(InputModel):
    """A scenario is a fight ready to begin. However it is built, its mistakes are one `ScenarioError`."""

    rules: Annotated[str, line_text] = _USUAL_RULES
    title: Annotated[str, line_text] = ""
    description: Annotated[str, text(MAX_DESCRIPTION_LENGTH, lines=True)] = ""
    rulings: Annotated[dict[str, str | int], _table] = Field(default_factory=dict)
    house_rules: Annotated[dict[str, Any], _table] = Field(default_factory=dict)  # changes to `rules`
    fighters: tuple[Fighter, ...]  # as written: see `cast`
    start: Start = Field(default_factory=Start.model_construct)

    SAMPLE: ClassVar[str] = 'the bundled ones, which "hiptoss examples" lists'
    ALIASES: ClassVar[Mapping[str, str]] = {"rule-set": "rules", "fighter": "fighters"}
    ADVICE: ClassVar[Mapping[str, str]] = {
        "fighters": f"Start each fighter with {Fighter.SAMPLE}",
        "name": "A fight has a title; a fighter's name goes under a [[fighters]] line",
    }

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            rules: str = ...,
            title: str = ...,
            description: str = ...,
            rulings: Mapping[str, str | int] = ...,
            house_rules: Mapping[str, object] = ...,
            fighters: Sequence[Fighter | Mapping[str, object]],
            start: Start | Mapping[str, object] = ...,
        ) -> None: ...

    @classmethod
    def from_dict(
        cls, written: object, source: str = "", rulebook: Rulebook | None = None, folder: Path | None = None
    ) -> Self:
        """Reads a scenario. Mistakes name `source`, and a given `rulebook` stands in for `rules`.

        A house-rule file is looked for in `folder`; with none, no file is opened.
        """
        try:
            scenario = cls.model_construct(**cls.read(written, rulebook, folder).checked_values())
        except ScenarioError as error:
            raise ScenarioError(error.mistakes, source) from None
        if rulebook:
            vars(scenario)["rulebook"] = rulebook  # where the cached property looks first
        return scenario

    @classmethod
    def _checked(cls, written: object) -> dict[str, Any]:
        return cls.read(written, folder=Path()).checked_values()

    @cached_property
    def rulebook(self) -> Rulebook:
        """Returns the rule set with the house rules and the rulings merged in."""
        return _merged(_merged(builtin(self.rules), self.house_rules), _as_changes(self.rulings))

    def under(
        self,
        rules: str | ResolvedRules | None = None,
        rulings: Mapping[str, str | int] | None = None,
        *,
        folder: Path | None = Path(),
    ) -> Self:
        """Returns the same fight under another rule set or house-rule file, or with further rulings.

        The fight's own rulings outrank a file's, and the further ones outrank both.
        """
        further = {slug(ruling): value for ruling, value in (rulings or {}).items()}
        written = self.to_dict() | {"rulings": self.rulings | further}
        if isinstance(rules, ResolvedRules):
            written |= {"rules": rules.base, "house_rules": rules.changes}
        elif rules is not None:
            written |= {"rules": rules, "house_rules": None}
        ruled = self.from_dict(written, folder=folder)
        has_file = rules is not None and ruled.house_rules
        swap = ResolvedRules(ruled.rules, ruled.rulebook).game_swap(self.rules) if has_file else ""
        vars(ruled)["_import_warnings"] = (*self._import_warnings, *filter(None, [swap]))
        return ruled

    @property
    def cast(self) -> tuple[Fighter, ...]:
        """Returns everyone in the fight, each with a side. A count becomes "Guard 1" and "Guard 2"."""
        return cast_of(self.fighters)

    @cached_property
    def _import_warnings(self) -> tuple[str, ...]:
        """Returns what the stat blocks behind its `from` keys left in doubt."""
        return ()

    @property
    def warnings(self) -> tuple[str, ...]:
        """Returns what is allowed, but probably not meant."""
        found = [warning for fighter in self.fighters for warning in check_fighter(fighter, self.rulebook)]
        if len({fighter.side for fighter in self.cast if fighter.hp > 0}) < 2:
            found.append(
                "the fight is over before it starts: fewer than two sides have anyone who is not out"
            )
        book = self.rulebook
        found += [f"house rules, {warning}" for warning in rule_warnings(book)] if self.house_rules else []
        has = book.subjects
        switched = book.rulings.model_dump(by_alias=True, exclude_defaults=True) if self.rulings else {}
        found += [
            f"the ruling {key} is about {RULINGS[key].about}, and does nothing under the {book.name} rules"
            for key in switched
            if not has[RULINGS[key].about]
        ]
        found += [
            f"the fight's ruling {key} = {self.rulings[key]} overrides {key} = {value} in the house rules. "
            "Take it out of the fight's rulings to let theirs count"
            for key, value in self.house_rules.get("rulings", {}).items()
            if self.rulings.get(key, value) != value
        ]
        return (*self._import_warnings, *found)

    def to_dict(self) -> dict[str, Any]:
        return {"rules": self.rules} | super().to_dict()

    def to_toml(self) -> str:
        """Returns the text of a scenario file."""
        return as_toml(self.to_dict() | {"fighters": [_with_hp_list(fighter) for fighter in self.fighters]})

    @classmethod
    def read(
        cls, written: object, rulebook: Rulebook | None = None, folder: Path | None = None
    ) -> ParseResult:
        parsed = super().read(written)
        rulebook = rulebook or _look_up_rules(parsed, folder)
        if "fighters" not in parsed.values:
            parsed.unread.add("fighters")
        everyone = read_fighters(parsed.values.get("fighters", ()), rulebook, parsed)
        parsed.values["fighters"] = tuple(everyone.sheets)
        parsed.mistakes[:] = reword_for_rules(rulebook, parsed.mistakes)
        with parsed.at("start"):
            parsed.values["start"] = read_start(parsed.values.get("start", {}), everyone, rulebook)
        return parsed


def _with_hp_list(fighter: Fighter) -> dict[str, Any]:
    """People write a group's hit points as a list under `hp`."""
    written = fighter.as_written()
    if "hp" in written and fighter.hp_each[:1] == (fighter.hp,):
        written["hp"] = written.pop("hp_each")
    return written


def _look_up_rules(parsed: ParseResult, folder: Path | None) -> Rulebook | None:
    """Returns the rules in force. If some cannot be read, return the likeliest, so that the checks go on.

    A house-rule file is taken into the scenario, which from then on needs no other file.
    """
    if "rules" in parsed.unread:
        return None
    typed, values = parsed.values.get("rules", _USUAL_RULES), parsed.values
    try:
        base, book, stated = load_rules(typed, folder)
    except ScenarioError as error:
        _note(parsed, error, f"rules, in {error.source}" if error.source else "rules", "rules")
        likeliest = None if error.source else nearest(typed, BUILTIN)
        return builtin(likeliest) if likeliest else None
    try:
        book = _merged(book, values.get("house_rules", {}))
    except ScenarioError as error:
        _note(parsed, error, "house_rules", "house_rules")
        return None
    values["rules"] = base
    house, stated = ResolvedRules(base, book), stated | stated_rulings(values.get("house_rules", {}))
    values["house_rules"] = {} if book is builtin(base) else house.changes
    try:
        book = _merged(book, _as_changes(values.get("rulings", {})))
    except ScenarioError as error:
        parsed.mistakes += (each._replace(key=each.place) for each in error.mistakes)
        return book
    values["rulings"] = {slug(key): book.rulings.written()[slug(key)] for key in values.get("rulings", {})}
    if overridden := {
        key for key in stated if book.rulings.written()[key] != house.book.rulings.written()[key]
    }:
        values["house_rules"] = house._replace(stated=frozenset(overridden)).changes  # for `warnings` to tell
    return book


def _note(parsed: ParseResult, error: ScenarioError, place: str, key: str) -> None:
    for each in error.mistakes:
        where = ("." if place == "house_rules" else ", ").join(filter(None, (place, each.place)))
        parsed.mistakes.append(Mistake(where, each.cause, each.fix, key=key))


def _merged(book: Rulebook, changes: Mapping[str, Any]) -> Rulebook:
    return merged(book, changes) if changes else book


def _as_changes(rulings: Mapping[str, object]) -> dict[str, Any]:
    return {"rulings": rulings} if rulings else {}
