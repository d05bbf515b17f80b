"""One set of tests says which moves are legal, against whom, and why the others are not."""

from collections.abc import Callable
from typing import NamedTuple

from hiptoss.core.machine import Action, MoveChoice, MoveOption
from hiptoss.rulebook import Move, Rulebook
from hiptoss.rules.board import ARMS, Status
from hiptoss.rules.context import Context

GRAB_REACH = 2  # a target this many sizes larger cannot be grabbed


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


def _weapon_fits(proposal: Proposal) -> bool:
    weapon = proposal.context.all_stats[proposal.actor].weapons[proposal.context.board.turn.spent]
    return weapon.light or proposal.his.grappling is None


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
    return bool(
        fellow_holders(context, actor, target) or free_allies(context, actor, context.book.moves[name])
    )


# For each need of the rulebook: its tests, each with what to say when it fails.
_NEEDS: dict[str, tuple[tuple[Callable[[Proposal], object], str], ...]] = {
    "weapon": (
        (_has_weapon, "{actor} has no weapon"),
        (_weapon_fits, "only a light weapon can be used in a grapple: escape first"),
    ),
    "grapple": ((lambda a: a.his.grappling is not None, "{what} needs a grapple: grab first"),),
    "no-grapple": (
        (lambda a: a.his.grappling is None, "{actor} is in a grapple already"),
        (lambda a: a.theirs.grappling is None, "{target} is in a grapple with someone else"),
        (lambda a: not a.context.board.is_in_pile(a.target), "{target} is in a pile"),
    ),
    "standing": (
        (lambda a: not (a.his.has("prone") or a.theirs.has("prone")), "{what} needs both fighters standing"),
    ),
    "same-hold": ((_keeps_up, "{name} only keeps up the counter of that name"),),
    "first-move": ((lambda a: "may-wait" in a.his.flags, "{name} has to be the first move of round 1"),),
    "holding": ((_holds_in_pile, "{actor} holds nobody: grapple first"),),
    "not-holding": ((lambda a: not a.context.board.hold_by(a.actor), "{actor} has a hold: let go first"),),
    "held": ((lambda a: a.context.board.holders_of(a.actor), "{actor} is not held"),),
    "old-hold": (
        (
            lambda a: "newly-held" not in a.theirs.flags,
            "the hold on {target} began this round: wait for the next",
        ),
    ),
    "piled-on": ((lambda a: a.context.board.is_piled_on(a.actor), "nobody has piled on {actor}"),),
    "mob": (
        (lambda a: a.his.grappling is None, "{actor} is in a grapple: escape first"),
        (_has_company, "{name} takes two or more, and no ally is free to join"),
    ),
    "whole-turn": ((lambda a: not a.context.board.turn.spent, "{name} takes a whole turn"),),
    "target-awake": ((lambda a: not a.theirs.has("asleep"), "{target} is asleep, and cannot be grabbed"),),
    "target-size": ((_within_reach, "{target} is too big for {actor}: two sizes larger, or more"),),
    "target-unpinned": ((lambda a: not a.theirs.has("pinned"), "{target} is pinned already"),),
    "target-standing": ((lambda a: not a.theirs.has("prone"), "{target} is prone already"),),
    "target-unclaimed": ((_unclaimed, "{target} is held by another side"),),
}


def move_choice(context: Context, actor: int) -> MoveChoice:
    options = []
    enemies = _enemies(context, actor)
    for name in context.all_stats[actor].moves:
        move = context.book.moves[name]
        if _hindrance(context, actor, move):
            continue
        if not move.takes_target:
            if not _unmet(Proposal(context, actor, name, actor)):
                options.append(MoveOption(name, idle=move.idle))
        elif targets := tuple(t for t in enemies if not _unmet(Proposal(context, actor, name, t))):
            arms = ARMS if move.takes_arm else ()
            options.append(MoveOption(name, targets, arms, free_allies(context, actor, move)))
    return MoveChoice(actor, tuple(options), context.board.turn.spent)


def refusal(context: Context, actor: int, action: Action) -> str | None:
    """Says why the rules do not allow this action, if they do not. With no target, any target will do."""
    book, all_stats = context.book, context.all_stats
    move = book.moves[action.move]
    target = action.target
    if target is None:
        enemies = _enemies(context, actor) if move.takes_target else [actor]
        target = next(
            (t for t in enemies if not _unmet(Proposal(context, actor, action.move, t))), enemies[0]
        )
    elif not move.takes_target:
        return f"{move.name} takes no target"
    reason = (
        _untrained(context, actor, action.move)
        or _hindrance(context, actor, move)
        or (_no_target(context, actor, target) if move.takes_target else None)
        or _unmet(Proposal(context, actor, action.move, target))
        or ("an arm is left or right" if action.arm not in (None, *ARMS) else None)
        or ("{name} takes no arm" if action.arm and not move.takes_arm else None)
    )
    if reason:
        what = f"a {move.family}" if book.families[move.family].focus else move.name
        return reason.format(
            actor=all_stats[actor].name, target=all_stats[target].name, name=move.name, what=what
        )
    if action.allies and not move.takes_allies:
        return f"nobody can join in {move.name}"
    for ally in action.allies:
        if reason := _cannot_join(context, actor, ally):
            return f"{all_stats[ally].name} {reason}"
    return None


def is_old_school_move(book: Rulebook, name: str) -> bool:
    """Says whether the old-school procedures play it, as they do every move of an old-school game."""
    return book.host != "d20" or _of_a_pile(book.moves[name])


def _of_a_pile(move: Move) -> bool:
    return move.procedure in ("pile", "break-free") or "let-go" in move.effects


def _unmet(proposal: Proposal) -> str | None:
    book = proposal.context.book
    for need in book.needs_of(book.moves[proposal.move]):
        for met, reason in _NEEDS[need]:
            if not met(proposal):
                return reason
    return None


def _untrained(context: Context, actor: int, move: str) -> str | None:
    stats = context.all_stats[actor]
    if move in stats.moves:
        return None
    for taken in stats.feats:
        if move in taken.feat.replaces:
            return f"a {taken.feat.name} has other moves in place of {{name}}"
    feat = next(feat for feat in context.book.feats.values() if move in feat.grants)
    return f"{{name}} needs the feat {feat.name}"


def _hindrance(context: Context, actor: int, move: Move) -> str | None:
    book, board = context.book, context.board
    despite = book.families[move.family].despite
    forbidden = context.totals(actor).forbidden
    cause = forbidden.get(move.family) or forbidden.get("moves")
    if cause and cause not in despite and not move.idle:
        fix = ": escape first" if cause == "pinned" else ""
        return f"{{actor}} is {_literal(book.condition_name(cause))}{fix}"
    if "held" not in despite and board.holders_of(actor):
        return "{actor} is held: escape first"
    if book.host == "d20" and board.holds and board.is_in_pile(actor) and not (move.idle or _of_a_pile(move)):
        held = board.holders_of(actor)
        return "{actor} is under a pile: break free first" if held else "{actor} has a hold: let go first"
    if book.host == "old-school" and board.turn.spent and move.deals != "weapon" and move.takes_target:
        return "{actor} has begun an attack routine: go on with it, or end the turn"
    return None


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _enemies(context: Context, actor: int) -> list[int]:
    return [target for target in range(len(context.all_stats)) if not _no_target(context, actor, target)]


def _no_target(context: Context, actor: int, target: int) -> str | None:
    all_stats, board = context.all_stats, context.board
    if all_stats[target].side == all_stats[actor].side:
        return "{target} is not an enemy of {actor}"
    if board.fighters[target].out:
        return "{target} is out"
    if board.opponent_of(actor) not in (None, target):
        return "{actor} is tied up with someone else, and cannot reach {target}"
    return None


def free_allies(context: Context, actor: int, move: Move) -> tuple[int, ...]:
    everyone = range(len(context.all_stats)) if move.takes_allies else ()
    return tuple(ally for ally in everyone if not _cannot_join(context, actor, ally))


def fellow_holders(context: Context, actor: int, target: int) -> tuple[int, ...]:
    """Returns the others who are piled on the target, and so count without being named."""
    holders = context.board.holders_of(target) if context.board.is_piled_on(target) else ()
    return tuple(holder for holder in holders if holder != actor)


def needs_allies(context: Context, actor: int, action: Action) -> bool:
    """Says whether he would be alone in a move that takes a mob. All who can then join, unless named."""
    if action.target is None or "mob" not in context.book.needs_of(context.book.moves[action.move]):
        return False
    return not fellow_holders(context, actor, action.target)


def _cannot_join(context: Context, actor: int, ally: int) -> str | None:
    all_stats, board = context.all_stats, context.board
    status = board.fighters[ally]
    if ally == actor:
        return "leads this proposal: name only the others"
    if all_stats[ally].side != all_stats[actor].side:
        return "is on another side"
    if not context.can_act(ally):
        return "is out" if status.out else f"is {context.totals(ally).cannot_act}"
    if board.hold_by(ally):
        return "has a hold already (whoever holds the target counts without being named)"
    if board.holders_of(ally) or status.grappling is not None:
        return "is held" if board.holders_of(ally) else "is in a grapple"
    return "has acted this round" if "acted" in status.flags else None
