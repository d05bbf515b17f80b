"""A scenario: the rule set, the fighters, and the position that they start from."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import Field

from hiptoss.core.errors import ScenarioError
from hiptoss.core.text import folded, nearest, slug
from hiptoss.rulebook import BUILTIN, Rulebook, builtin
from hiptoss.rulebook.rulings import DEFAULTS
from hiptoss.sheets.cast import cast_of, read_fighters
from hiptoss.sheets.feats import check_fighter
from hiptoss.sheets.fighter import Fighter
from hiptoss.sheets.limits import LONGEST_DESCRIPTION
from hiptoss.sheets.position import read_start
from hiptoss.sheets.start import Start
from hiptoss.sheets.table import Reading, Table, as_key, entries
from hiptoss.sheets.values import line_text, one_of, refusal, shown, suggestion, text
from hiptoss.sheets.writing import as_toml

_USUAL_RULES = "martial-arts"
_rule_set = one_of("a rule set", BUILTIN, {"group-grappling": "group-grapple"})


def _rulings(value: object) -> dict[str, str | int]:
    reading = Reading()
    for typed, choice in entries(value, '[rulings], with reply-timing = "after-roll" on the line below'):
        ruling = slug(typed)
        with reading.at(ruling if ruling in DEFAULTS else as_key(typed)):
            if ruling not in DEFAULTS:
                raise refusal("there is no such ruling", suggestion(typed, DEFAULTS))
            if reading.has(ruling):
                raise refusal("it is given twice", "Keep one")
            reading.values[ruling] = _only_choice(choice, DEFAULTS[ruling])
    return reading.finished()


def _only_choice(choice: object, usual: str | int) -> str | int:
    written = choice if isinstance(choice, str) else {"true": "on"}.get(shown(choice), shown(choice))
    same = slug(written) == usual if isinstance(usual, str) else folded(written) in (f"{usual}", f"{usual}.0")
    if not same:
        raise refusal(f"hiptoss plays this ruling only as {shown(usual)}, not {shown(choice)}", "Take it out")
    return usual


class Scenario(Table):
    """A fight that is ready to begin. However it is built, its mistakes are one `ScenarioError`."""

    rules: Annotated[str, line_text] = _USUAL_RULES
    title: Annotated[str, line_text] = ""
    description: Annotated[str, text(LONGEST_DESCRIPTION, lines=True)] = ""
    rulings: Annotated[dict[str, str | int], _rulings] = Field(default_factory=dict)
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
            fighters: Sequence[Fighter | Mapping[str, object]],
            start: Start | Mapping[str, object] = ...,
        ) -> None: ...

    @classmethod
    def from_dict(cls, written: object, source: str = "", rulebook: Rulebook | None = None) -> Self:
        """`source` is the file that mistakes name. A given `rulebook` stands in for looking `rules` up."""
        try:
            scenario = cls.model_construct(**cls.read(written, rulebook).finished())
        except ScenarioError as error:
            raise ScenarioError(error.mistakes, source) from None
        if rulebook:
            vars(scenario)["rulebook"] = rulebook  # where the cached property looks first
        return scenario

    @cached_property
    def rulebook(self) -> Rulebook:
        return builtin(self.rules)

    @property
    def cast(self) -> tuple[Fighter, ...]:
        """Everyone in the fight: counts expanded to "Guard 1" and "Guard 2", and each with a side."""
        return cast_of(self.fighters)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is allowed, but probably not meant."""
        found = [warning for fighter in self.fighters for warning in check_fighter(fighter, self.rulebook)]
        if len({fighter.side for fighter in self.cast if fighter.hp > 0}) < 2:
            found.append(
                "the fight is over before it starts: fewer than two sides have anyone who is not out"
            )
        return tuple(found)

    def to_dict(self) -> dict[str, Any]:
        return {"rules": self.rules} | super().to_dict()

    def to_toml(self) -> str:
        """The text of a scenario file."""
        return as_toml(self.to_dict())

    @classmethod
    def read(cls, written: object, rulebook: Rulebook | None = None) -> Reading:
        reading = super().read(written)
        rulebook = rulebook or _look_up_rules(reading)
        if "fighters" not in reading.values:
            reading.unread.add("fighters")
        roll = read_fighters(reading.values.get("fighters", ()), rulebook, reading)
        reading.values["fighters"] = tuple(roll.sheets)
        with reading.at("start"):
            reading.values["start"] = read_start(reading.values.get("start", {}), roll, rulebook)
        return reading


def _look_up_rules(reading: Reading) -> Rulebook | None:
    """The rule set that is named. For a misspelled one, the likeliest, so that the checks can go on."""
    if "rules" in reading.unread:
        return None
    typed = reading.values.get("rules", _USUAL_RULES)
    with reading.at("rules"):
        reading.values["rules"] = _rule_set(typed)
        return builtin(reading.values["rules"])
    likeliest = nearest(typed, BUILTIN)
    return builtin(likeliest) if likeliest else None
