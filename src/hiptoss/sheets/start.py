"""Reads the position that a fight starts from, and checks it against the fighters and the rule set."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from hiptoss.core.errors import ScenarioError, listed
from hiptoss.core.input_model import InputModel, ParseResult, as_key, list_of, table_items
from hiptoss.core.limits import MAX_FIGHTERS, MAX_MISTAKES
from hiptoss.core.text import folded, quoted, slug
from hiptoss.core.values import input_error, integer, list_items, name_text, one_of, suggestion
from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.rulings import MAX_HOLD_ROUNDS
from hiptoss.sheets.fighter_list import FighterList, ListedFighter
from hiptoss.sheets.positions import position_faults, quoted_names, repeats

_name_list = list_of(name_text, MAX_FIGHTERS)


def _pair(value: object) -> tuple[str, ...]:
    names = _name_list(value)
    if len(names) != 2:
        raise input_error(
            f"a grapple joins two fighters, not {len(names)}", 'Write grappling = [["Ana", "Bo"]]'
        )
    return names


def _pairs(value: object) -> tuple[tuple[str, ...], ...]:
    written = list_items(value, MAX_FIGHTERS)
    lone_pair = written and all(isinstance(item, str) for item in written)
    return (_pair(written),) if lone_pair else list_of(_pair, MAX_FIGHTERS)(written)


def _piles(value: object) -> dict[str, tuple[str, ...]]:
    parsed = ParseResult()
    for victim, holders in table_items(value, '{ "Brand" = ["Goblin 1", "Goblin 2"] }', MAX_FIGHTERS):
        with parsed.at(as_key(victim)):
            if name_text(victim) in parsed.values:
                raise input_error("it is given twice", "List all his holders together")
            parsed.values[name_text(victim)] = _name_list(holders)
    return parsed.checked_values()


class StartHold(InputModel):
    """This hold is already on. Its victim is whoever the holder is grappling."""

    holder: Annotated[str, name_text]
    move: Annotated[str, name_text]
    count: Annotated[int, integer(1, MAX_HOLD_ROUNDS)] = 1
    arm: Annotated[Literal["left", "right"] | None, one_of("an arm", ("left", "right"))] = None

    SAMPLE: ClassVar[str] = '{ holder = "Ana", move = "sleeper-hold", count = 2 }'
    ADVICE: ClassVar[Mapping[str, str]] = {
        "holder": 'Say who has the hold, like holder = "Ana"',
        "move": 'Say which hold it is, like move = "sleeper-hold"',
    }


class Start(InputModel):
    """Inside a `Scenario`, every name here is a fighter's exact name, and the hold's move is its id."""

    order: Annotated[tuple[str, ...], _name_list] = ()  # empty: initiative is rolled
    prone: Annotated[tuple[str, ...], _name_list] = ()
    grappling: Annotated[tuple[tuple[str, str], ...], _pairs] = ()
    hold: Annotated[StartHold | None, StartHold.from_dict] = None
    hurt_right_arm: Annotated[tuple[str, ...], _name_list] = ()
    hurt_left_arm: Annotated[tuple[str, ...], _name_list] = ()
    held: Annotated[dict[str, tuple[str, ...]], _piles] = Field(default_factory=dict)  # victim: holders

    SAMPLE: ClassVar[str] = '[start], with order = ["Ana", "Bo"] on the line below'
    ALIASES: ClassVar[Mapping[str, str]] = {"turn-order": "order", "grapple": "grappling"}


# Keys that only one host game has, and what to do under the other.
_HOSTS = {
    "grappling": ("d20", 'Write held = { "victim" = ["holder"] }'),
    "hold": ("d20", 'Write held = { "victim" = ["holder"] }'),
    "hurt_right_arm": ("d20", "Take it out"),
    "hurt_left_arm": ("d20", "Take it out"),
    "held": ("old-school", 'Write grappling = [["Ana", "Bo"]], and hold for a hold'),
}


def read_start(written: object, everyone: FighterList, rulebook: Rulebook | None) -> Start:
    """Reads the start, and makes every name exact."""
    parsed = Start.read(written)
    for key, (host, fix) in _HOSTS.items():
        if key == "held" and rulebook and rulebook.has_piles:
            continue
        if rulebook and rulebook.host != host and parsed.values.pop(key, None):
            parsed.refuse(key, f"the {rulebook.name} rules have no such thing", fix)
    start = Start.model_construct(**parsed.values)
    check = _StartChecker(everyone, parsed)
    order = check.order(start.order)
    marked = {
        key: check.marked(key, getattr(start, key)) for key in ("prone", "hurt_right_arm", "hurt_left_arm")
    }
    grappling, piles = check.grapples(start.grappling), check.piles(start.held)
    sides = {member.name: member.side for member in everyone.members.values()}
    for fault in position_faults(sides, grappling, piles):
        parsed.refuse(*fault)
    hold = check.hold(start.hold, grappling, rulebook) if start.hold and rulebook else None
    parsed.checked_values()
    exact = {"order": order, "grappling": grappling, "hold": hold, "held": dict(piles)}
    return start.model_copy(update=exact | marked)


class _StartChecker:
    """Each method notes the mistakes under one key, and returns its value with exact names."""

    def __init__(self, everyone: FighterList, parsed: ParseResult) -> None:
        self.everyone = everyone
        self.parsed = parsed
        self.refuse = parsed.refuse

    def order(self, typed: Sequence[str]) -> tuple[str, ...]:
        if not typed:
            return ()
        members = self._find("order", typed)
        self._once("order", members)
        absent = [member for member in self.everyone.members.values() if member not in members]
        missing = [member for member in absent if not member.out]
        if missing and self.everyone.complete and "order" not in self.parsed.unread:
            self.refuse(
                "order", f"it leaves out {_quoted(missing)}", "List everyone, or take order out to roll"
            )
        # Whoever starts out need not be listed, but needs a place in case he is healed.
        return _names(members + absent)

    def marked(self, key: str, typed: Sequence[str]) -> tuple[str, ...]:
        members = self._find_fighting(key, typed)
        self._once(key, members)
        return _names(members)

    def grapples(self, typed: Iterable[Sequence[str]]) -> tuple[tuple[str, ...], ...]:
        pairs = [self._find_fighting("grappling", pair) for pair in typed]
        for pair in pairs:
            if len(pair) > 2:
                self.refuse("grappling", f"a grapple joins two fighters, not {_quoted(pair)}", "Name two")
        return tuple(map(_names, pairs))

    def hold(self, hold: StartHold, grapples: Iterable[Sequence[str]], rulebook: Rulebook) -> StartHold:
        holders = self._find("hold.holder", [hold.holder])
        move = self._hold_move(hold, rulebook)
        if hold.count >= (last := rulebook.rulings.hold_rounds):
            fix = f"The limits are 1 and {last - 1}" if last > 1 else "Take the hold out"
            self.refuse("hold.count", f"{hold.count} is out of range: a hold ends at count {last}", fix)
        if len(holders) > 1:
            self.refuse("hold.holder", f"a hold has one holder, not {_quoted(holders)}", "Name one")
        if len(holders) != 1:
            return hold
        holder = holders[0]
        grapplers = {folded(name) for pair in grapples for name in pair}
        if folded(holder.name) not in grapplers and "grappling" not in self.parsed.unread:
            self.refuse(
                "hold.holder", f"{_quoted(holders)} is in no grapple", "Add him and his victim to grappling"
            )
        granting = [feat.name for feat in rulebook.feats.values() if move in feat.grants]
        if granting and holder.feats is not None and not any(move in t.feat.grants for t in holder.feats):
            self.refuse(
                "hold.move", f"{_quoted(holders)} has no such move", f"He needs {listed(granting, 'or')}"
            )
        return hold.model_copy(update={"holder": holder.name, "move": move})

    def piles(self, typed: Mapping[str, Sequence[str]]) -> list[tuple[str, tuple[str, ...]]]:
        if sum(map(len, typed.values())) > MAX_FIGHTERS:
            self.refuse("held", "it lists too many holders", f"The limit is {MAX_FIGHTERS}")
            return []
        piles = []
        for name, holder_names in typed.items():
            victims, holders = self._find_fighting("held", [name]), self._find_fighting("held", holder_names)
            if len(victims) > 1:
                self.refuse("held", f"a pile has one victim, not {_quoted(victims)}", "Name one")
            elif not holder_names:
                self.refuse("held", f"nobody holds {quoted(name)}", "List his holders, or take him out")
            elif victims:
                piles.append((victims[0].name, _names(holders)))
        return piles

    def _hold_move(self, hold: StartHold, rulebook: Rulebook) -> str | None:
        holds = {move_id: move for move_id, move in rulebook.moves.items() if "hold" in move.effects}
        for move_id, move in holds.items():
            if slug(hold.move) in (move_id, slug(move.name)):
                if hold.arm and "hurt-arm" not in (*move.effects, *move.finish):
                    self.refuse("hold.arm", f"{move.name} is not put on one arm", "Take arm out")
                return move_id
        fix = suggestion(hold.move, holds) if holds else 'Take it out, or write rules = "martial-arts"'
        self.refuse("hold.move", f"{quoted(hold.move)} is not a hold of the {rulebook.name} rules", fix)
        return None

    def _find(self, key: str, typed: Iterable[str]) -> list[ListedFighter]:
        found: list[ListedFighter] = []
        for name in typed:
            if len(self.parsed.mistakes) >= MAX_MISTAKES:
                raise ScenarioError(self.parsed.mistakes)
            with self.parsed.at(key):
                found += self.everyone.called(name)
        return found

    def _find_fighting(self, key: str, typed: Iterable[str]) -> list[ListedFighter]:
        found = self._find(key, typed)
        if out := [member for member in found if member.out]:
            self.refuse(
                key, f"whoever starts out has no other condition: {_quoted(out)}", "Take him off this list"
            )
        return found

    def _once(self, key: str, members: Iterable[ListedFighter]) -> None:
        for fault in repeats(key, _names(members), "is listed twice"):
            self.refuse(*fault)


def _names(members: Iterable[ListedFighter]) -> tuple[str, ...]:
    return tuple(member.name for member in members)


def _quoted(members: Iterable[ListedFighter]) -> str:
    return quoted_names(_names(members))
