"""Checks [start] against the fighters and the rule set."""

from collections.abc import Iterable, Mapping, Sequence

from hiptoss.core.errors import ScenarioError, listed
from hiptoss.core.input_model import ParseResult
from hiptoss.core.limits import MAX_FIGHTERS, MAX_MISTAKES
from hiptoss.core.text import folded, quoted, slug
from hiptoss.core.values import suggestion
from hiptoss.rulebook import Rulebook
from hiptoss.sheets.fighter_list import FighterList, ListedFighter
from hiptoss.sheets.positions import PositionFault, position_faults, repeated
from hiptoss.sheets.start import Start, StartHold

# Keys that only one host game has, and what to do under the other.
_HOSTS = {
    "grappling": ("d20", 'Write held = { "victim" = ["holder"] }'),
    "hold": ("d20", 'Write held = { "victim" = ["holder"] }'),
    "hurt_right_arm": ("d20", "Take it out"),
    "hurt_left_arm": ("d20", "Take it out"),
    "held": ("old-school", 'Write grappling = [["Ana", "Bo"]], and hold for a hold'),
}
# The key, the cause and the fix.
_FAULT_WORDS: dict[PositionFault, tuple[str, str, str]] = {
    "allies-grapple": ("grappling", "{all} are on the same side", "Only enemies grapple"),
    "two-grapples": ("grappling", "{all} is in two grapples", "Keep one"),
    "held-by-ally": ("held", "{first} is held by his own side", "Take out {rest}"),
    "held-by-two-sides": ("held", "{all} is held by two sides", "Keep the holders of one side"),
    "held-twice": ("held", "{all} is held twice", "Keep one"),
    "holder-twice": ("held", "{all} is a holder twice", "Keep one"),
    "holds-and-is-held": ("held", "{all} cannot both hold and be held", "Keep one of the two"),
    "grapple-and-pile": ("held", "{all} cannot be in both a grapple and a pile", "Keep one of the two"),
}


def read_start(written: object, everyone: FighterList, rulebook: Rulebook | None) -> Start:
    """Read the start, and make every name exact."""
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
    grapples, piles = check.grapples(start.grappling), check.piles(start.held)
    for fault, fighters in position_faults(lambda fighter: fighter.side, grapples, piles):
        key, cause, fix = _FAULT_WORDS[fault]
        names = {"all": _quoted(fighters), "first": _quoted(fighters[:1]), "rest": _quoted(fighters[1:])}
        parsed.refuse(key, cause.format(**names), fix.format(**names))
    grappling = tuple(map(_names, grapples))
    hold = check.hold(start.hold, grappling, rulebook) if start.hold and rulebook else None
    held = {victim.name: _names(holders) for victim, holders in piles}
    parsed.checked_values()
    return start.model_copy(
        update={"order": order, "grappling": grappling, "hold": hold, "held": held} | marked
    )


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

    def grapples(self, typed: Iterable[Sequence[str]]) -> list[list[ListedFighter]]:
        pairs = [self._find_fighting("grappling", pair) for pair in typed]
        for pair in pairs:
            if len(pair) > 2:
                self.refuse("grappling", f"a grapple joins two fighters, not {_quoted(pair)}", "Name two")
        return pairs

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

    def piles(self, typed: Mapping[str, Sequence[str]]) -> list[tuple[ListedFighter, list[ListedFighter]]]:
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
                piles.append((victims[0], holders))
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
        for name in repeated(_names(members)):
            self.refuse(key, f"{quoted(name)} is listed twice", "Keep one")


def _names(members: Iterable[ListedFighter]) -> tuple[str, ...]:
    return tuple(member.name for member in members)


def _quoted(members: Sequence[ListedFighter], most: int = 8) -> str:
    more = [f"{len(members) - most} more"] if len(members) > most else []
    return listed([quoted(member.name) for member in members[:most]] + more)
