"""A row lists its needs, such as a grapple or a weapon. Here are their tests, with the words of refusal."""

from collections.abc import Callable
from typing import NamedTuple

from hiptoss.rulebook import Counter, Move
from hiptoss.rulebook.words import why_unmet
from hiptoss.rules import row_effects
from hiptoss.rules.allies import fellow_holders, free_allies
from hiptoss.rules.board import Status
from hiptoss.rules.context import Context
from hiptoss.sheets import Weapon

GRAB_REACH = 2  # a target this many sizes larger cannot be grabbed
NO_WEAPON_FITS = "only a light weapon can be used in a grapple, and no missile: escape first"


class Proposal(NamedTuple):
    """A move that a fighter might make, to be tested against its needs."""

    context: Context
    actor: int
    move: str
    target: int

    @property
    def his(self) -> Status:
        return self.context.board.fighters[self.actor]

    @property
    def theirs(self) -> Status:
        return self.context.board.fighters[self.target]


def _has_weapon(proposal: Proposal) -> bool:
    return bool(proposal.context.all_stats[proposal.actor].weapons)


def _is_bindable(proposal: Proposal) -> bool:
    context, actor, _, target = proposal
    if _holds_in_pile(proposal):
        return bool(proposal.theirs.has("prone")) and "newly-held" not in proposal.theirs.flags
    at_liberty = context.book.host == "d20" and context.is_free(actor) and not context.board.turn.spent
    return at_liberty and bool(proposal.theirs.has("asleep") or context.totals(target).helpless)


def _grapples_ally(proposal: Proposal) -> bool:
    partner, all_stats = proposal.theirs.grappling, proposal.context.all_stats
    return partner is not None and all_stats[partner].side == all_stats[proposal.actor].side


def _keeps_up(proposal: Proposal) -> bool:
    hold = proposal.context.board.hold_by(proposal.actor)
    return hold is not None and hold.move == proposal.move


def _within_reach(proposal: Proposal) -> bool:
    all_stats = proposal.context.all_stats
    return all_stats[proposal.target].size_rank - all_stats[proposal.actor].size_rank < GRAB_REACH


def _unclaimed(proposal: Proposal) -> bool:
    all_stats, board = proposal.context.all_stats, proposal.context.board
    holders = board.holders_of(proposal.target) if board.is_piled_on(proposal.target) else ()
    return all(all_stats[other].side == all_stats[proposal.actor].side for other in holders)


def _holds_in_pile(proposal: Proposal) -> bool:
    hold = proposal.context.board.hold_by(proposal.actor)
    return hold is not None and not hold.move


def _has_company(proposal: Proposal) -> bool:
    context, actor, name, target = proposal
    may_join = context.book.moves[name].takes_allies and free_allies(context, actor)
    return bool(may_join or fellow_holders(context, actor, target))


# For each need of the rulebook: its tests, each with what to say when it fails.
_NEEDS: dict[str, tuple[tuple[Callable[[Proposal], object], str], ...]] = {
    "weapon": (
        (_has_weapon, "{actor} has no weapon"),
        (lambda p: weapons_at_hand(p.context, p.actor), NO_WEAPON_FITS),
    ),
    "grapple": ((lambda p: p.his.grappling is not None, "{what} needs a grapple: grab first"),),
    "no-grapple": (
        (lambda p: p.his.grappling is None, "{actor} is in a grapple already"),
        (lambda p: p.theirs.grappling is None, "{target} is in a grapple with someone else"),
        (lambda p: not p.context.board.is_in_pile(p.target), "{target} is in a pile"),
    ),
    "standing": (
        (lambda p: not (p.his.has("prone") or p.theirs.has("prone")), "{what} needs both fighters standing"),
    ),
    "same-hold": ((_keeps_up, "{name} only keeps up the counter of that name"),),
    "first-move": ((lambda p: "may-wait" in p.his.flags, "{name} has to be the first move of round 1"),),
    "holding": ((_holds_in_pile, "{actor} holds nobody: grapple first"),),
    "not-holding": ((lambda p: not p.context.board.hold_by(p.actor), "{actor} has a hold: let go first"),),
    "held": ((lambda p: p.context.board.holders_of(p.actor), "{actor} is not held"),),
    "old-hold": (
        (
            lambda p: "newly-held" not in p.theirs.flags,
            "the hold on {target} began this round: wait for the next",
        ),
    ),
    "piled-on": ((lambda p: p.context.board.is_piled_on(p.actor), "nobody has piled on {actor}"),),
    "mob": (
        (lambda p: p.his.grappling is None, "{actor} is in a grapple: escape first"),
        (_has_company, "{name} takes two or more, and no ally is free to join"),
    ),
    "whole-turn": ((lambda p: not p.context.board.turn.spent, "{name} takes a whole turn"),),
    "target-awake": (
        (lambda p: not p.theirs.has("asleep"), "{target} is asleep, and cannot be grabbed"),
        (lambda p: not p.context.totals(p.target).helpless, "{target} is helpless, and cannot be grabbed"),
    ),
    "target-size": ((_within_reach, "{target} is too big for {actor}: two sizes larger, or more"),),
    "target-unpinned": ((lambda p: not p.theirs.has("pinned"), "{target} is pinned already"),),
    "target-standing": ((lambda p: not p.theirs.has("prone"), "{target} is prone already"),),
    "target-unclaimed": ((_unclaimed, "{target} is held by another side"),),
    "free": ((lambda p: p.context.is_free(p.actor), "{actor} is in a grapple or a pile himself"),),
    "target-grappling-ally": ((_grapples_ally, "{target} is not in a grapple with an ally of {actor}"),),
    "target-bindable": ((_is_bindable, "{name} needs {bindable}"),),
}


def unmet_need(proposal: Proposal, counter: Counter | None = None) -> str | None:
    """Says which need of the move, or of that counter, is not met. `refusal` fills in the names."""
    book = proposal.context.book
    row = counter or book.moves[proposal.move]
    for need in book.needs_of(row):
        for met, reason in _NEEDS.get(need, ()):
            if not met(proposal):
                return reason
    return _past_limits(proposal, row) if row.uses or book.named_needs else None


def _past_limits(proposal: Proposal, row: Move | Counter) -> str | None:
    context, actor, name, target = proposal
    if row_effects.uses_left(context, actor, name, row) == 0:
        return "{actor} has no uses of {name} left: pick another move"
    for need in filter(None, map(context.book.named_needs.get, context.book.needs_of(row))):
        if not row_effects.is_met(context, need, actor, target):
            who = context.all_stats[target if need.of_target else actor].name
            return "{name} " + literal(why_unmet(context.book, need, who))
    return None


def may_counter(context: Context, defender: int, name: str, attacker: int) -> bool:
    counter = context.book.counters[name]
    return not (
        (counter.needs or counter.uses) and unmet_need(Proposal(context, defender, name, attacker), counter)
    )


def within_limits(context: Context, actor: int, name: str, target: int) -> bool:
    """Says whether he has a use of the move left, and meets its named needs."""
    return not _past_limits(Proposal(context, actor, name, target), context.book.moves[name])


def weapons_at_hand(context: Context, actor: int) -> list[str | None]:
    """Returns the weapons that he can strike with now. None stands for his routine, or his only weapon."""
    stats, spent = context.all_stats[actor], context.board.turn.spent
    weapons: dict[str | None, Weapon] = {}
    if stats.routine or len(stats.carried) == 1:
        weapons[None] = stats.weapons[spent]
    may_pick = not spent if stats.routine else len(stats.carried) > 1
    if may_pick:
        weapons.update(stats.carried.items())
    free = context.board.fighters[actor].grappling is None
    return [name for name, weapon in weapons.items() if free or (weapon.light and not weapon.ranged)]


def literal(text: str) -> str:
    """Escapes a user's text for a reason, which is a format string."""
    return text.replace("{", "{{").replace("}", "}}")
