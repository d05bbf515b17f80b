"""Whether [start] is a position that the rules allow, with these fighters."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from hiptoss.core.errors import ScenarioError, listed
from hiptoss.core.text import folded, quoted, slug
from hiptoss.rulebook import Rulebook
from hiptoss.sheets.fighter_list import FighterList, Member
from hiptoss.sheets.input_model import ParseResult
from hiptoss.sheets.limits import MAX_FIGHTERS, MAX_MISTAKES
from hiptoss.sheets.start import Start, StartHold
from hiptoss.sheets.values import suggestion

# Keys that only one host game has, and what to do under the other.
_HOSTS = {
    "grappling": ("d20", 'Write held = { "victim" = ["holder"] }'),
    "hold": ("d20", 'Write held = { "victim" = ["holder"] }'),
    "hurt_right_arm": ("d20", "Take it out"),
    "hurt_left_arm": ("d20", "Take it out"),
    "held": ("old-school", 'Write grappling = [["Ana", "Bo"]], and hold for a hold'),
}


def read_start(written: object, fighters_read: FighterList, rulebook: Rulebook | None) -> Start:
    """The start, with every name made exact."""
    parsed = Start.read(written)
    for key, (host, fix) in _HOSTS.items():
        if key == "held" and rulebook and rulebook.has_piles:
            continue
        if rulebook and rulebook.host != host and parsed.values.pop(key, None):
            parsed.refuse(key, f"the {rulebook.name} rules have no such thing", fix)
    start = Start.model_construct(**parsed.values)
    check = _Check(fighters_read, parsed)
    order = check.order(start.order)
    marked = {
        key: check.marked(key, getattr(start, key)) for key in ("prone", "hurt_right_arm", "hurt_left_arm")
    }
    grappling = check.grapples(start.grappling)
    hold = check.hold(start.hold, grappling, rulebook) if start.hold and rulebook else None
    held = check.piles(start.held)
    piled = {*held, *(holder for holders in held.values() for holder in holders)}
    if both := [quoted(name) for pair in grappling for name in pair if name in piled]:
        parsed.refuse("held", f"{listed(both)} cannot be in both a grapple and a pile", "Keep one of the two")
    parsed.finished()
    return start.model_copy(
        update={"order": order, "grappling": grappling, "hold": hold, "held": held} | marked
    )


class _Check:
    """Each method notes the mistakes under one key, and returns its value with exact names."""

    def __init__(self, fighters_read: FighterList, parsed: ParseResult) -> None:
        self.fighters_read = fighters_read
        self.parsed = parsed
        self.refuse = parsed.refuse

    def order(self, typed: Sequence[str]) -> tuple[str, ...]:
        if not typed:
            return ()
        members = self._find("order", typed)
        self._once("order", members, "is listed twice")
        absent = [member for member in self.fighters_read.members.values() if member not in members]
        missing = [member for member in absent if not member.out]
        if missing and self.fighters_read.complete and "order" not in self.parsed.unread:
            self.refuse(
                "order", f"it leaves out {_quoted(missing)}", "List everyone, or take order out to roll"
            )
        # Whoever starts out need not be listed, but needs a place in case he is healed.
        return _names(members + absent)

    def marked(self, key: str, typed: Sequence[str]) -> tuple[str, ...]:
        members = self._find_fighting(key, typed)
        self._once(key, members, "is listed twice")
        return _names(members)

    def grapples(self, typed: Iterable[Sequence[str]]) -> tuple[tuple[str, ...], ...]:
        pairs = [self._find_fighting("grappling", pair) for pair in typed]
        for pair in pairs:
            if len(pair) > 2:
                self.refuse("grappling", f"a grapple joins two fighters, not {_quoted(pair)}", "Name two")
            elif len(pair) == 2 and _allies(*pair):
                self.refuse("grappling", f"{_quoted(pair)} are on the same side", "Only enemies grapple")
        self._once("grappling", [m for pair in pairs for m in dict.fromkeys(pair)], "is in two grapples")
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

    def piles(self, typed: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
        if sum(map(len, typed.values())) > MAX_FIGHTERS:
            self.refuse("held", "it lists too many holders", f"The limit is {MAX_FIGHTERS}")
            return {}
        piles: list[tuple[Member, list[Member]]] = []
        for name, holder_names in typed.items():
            victims, holders = self._find_fighting("held", [name]), self._find_fighting("held", holder_names)
            if len(victims) > 1:
                self.refuse("held", f"a pile has one victim, not {_quoted(victims)}", "Name one")
            elif not holder_names:
                self.refuse("held", f"nobody holds {quoted(name)}", "List his holders, or take him out")
            elif victims:
                self._check_sides(victims[0], holders)
                piles.append((victims[0], holders))
        all_holders = [holder for _, holders in piles for holder in holders]
        self._once("held", [victim for victim, _ in piles], "is held twice")
        self._once("held", all_holders, "is a holder twice")
        if both := [victim for victim, _ in piles if victim in all_holders]:
            self.refuse("held", f"{_quoted(both)} cannot both hold and be held", "Keep one of the two")
        return {victim.name: _names(holders) for victim, holders in piles}

    def _check_sides(self, victim: Member, holders: Sequence[Member]) -> None:
        if friends := [holder for holder in holders if _allies(holder, victim)]:
            self.refuse(
                "held", f"{_quoted([victim])} is held by his own side", f"Take out {_quoted(friends)}"
            )
        elif len({holder.side for holder in holders} - {None}) > 1:
            self.refuse("held", f"{_quoted([victim])} is held by two sides", "Keep the holders of one side")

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

    def _find(self, key: str, typed: Iterable[str]) -> list[Member]:
        found: list[Member] = []
        for name in typed:
            if len(self.parsed.mistakes) >= MAX_MISTAKES:
                raise ScenarioError(self.parsed.mistakes)
            with self.parsed.at(key):
                found += self.fighters_read.called(name)
        return found

    def _find_fighting(self, key: str, typed: Iterable[str]) -> list[Member]:
        found = self._find(key, typed)
        if out := [member for member in found if member.out]:
            self.refuse(
                key, f"whoever starts out has no other condition: {_quoted(out)}", "Take him off this list"
            )
        return found

    def _once(self, key: str, members: Iterable[Member], fault: str) -> None:
        for name, times in Counter(_names(members)).items():
            if times > 1:
                self.refuse(key, f"{quoted(name)} {fault}", "Keep one")


def _allies(one: Member, other: Member) -> bool:
    return one.side is not None and one.side == other.side


def _names(members: Iterable[Member]) -> tuple[str, ...]:
    return tuple(member.name for member in members)


def _quoted(members: Sequence[Member], most: int = 8) -> str:
    more = [f"{len(members) - most} more"] if len(members) > most else []
    return listed([quoted(member.name) for member in members[:most]] + more)
