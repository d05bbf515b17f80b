"""One set of tests says which moves are legal, against whom, and why the others are not."""

from collections.abc import Callable
from typing import NamedTuple

from hiptoss.core.machine import Action, MoveChoice, MoveOption
from hiptoss.core.text import quoted
from hiptoss.rulebook import Counter, Move, Rulebook
from hiptoss.rulebook.words import why_unmet
from hiptoss.rules import row_effects, special_actions
from hiptoss.rules.board import ARMS, Status
from hiptoss.rules.context import Context
from hiptoss.sheets import Weapon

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
    return bool(
        fellow_holders(context, actor, target) or free_allies(context, actor, context.book.moves[name])
    )


_NO_WEAPON_FITS = "only a light weapon can be used in a grapple: escape first"
_BIND_HELPLESS = "an enemy who is asleep or helpless, as the first move of a turn, outside a grapple"
_BIND_UNDER_PILE = "a prone victim who has been held since an earlier round"
# For each need of the rulebook: its tests, each with what to say when it fails.
_NEEDS: dict[str, tuple[tuple[Callable[[Proposal], object], str], ...]] = {
    "weapon": (
        (_has_weapon, "{actor} has no weapon"),
        (lambda a: weapons_at_hand(a.context, a.actor), _NO_WEAPON_FITS),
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
    "target-awake": (
        (lambda a: not a.theirs.has("asleep"), "{target} is asleep, and cannot be grabbed"),
        (lambda a: not a.context.totals(a.target).helpless, "{target} is helpless, and cannot be grabbed"),
    ),
    "target-size": ((_within_reach, "{target} is too big for {actor}: two sizes larger, or more"),),
    "target-unpinned": ((lambda a: not a.theirs.has("pinned"), "{target} is pinned already"),),
    "target-standing": ((lambda a: not a.theirs.has("prone"), "{target} is prone already"),),
    "target-unclaimed": ((_unclaimed, "{target} is held by another side"),),
    "free": ((lambda a: a.context.is_free(a.actor), "{actor} is in a grapple or a pile himself"),),
    "target-grappling-ally": ((_grapples_ally, "{target} is not in a grapple with an ally of {actor}"),),
    "target-bindable": ((_is_bindable, "{name} needs {bindable}"),),
}


def move_choice(context: Context, actor: int) -> MoveChoice:
    options: list[MoveOption] = []
    allies = _free_allies(context, actor) if context.book.has_piles else ()
    against = [(enemy, _legal_moves(context, actor, enemy, allies)) for enemy in _enemies(context, actor)]
    untargeted = _legal_moves(context, actor, actor, allies)
    for name in context.all_stats[actor].moves:
        if name in untargeted:
            options += untargeted[name]
        elif targets := tuple([enemy for enemy, legal in against if name in legal]):
            joining = allies if context.book.moves[name].takes_allies else ()
            variants = next(legal[name] for _, legal in against if name in legal)
            options += [MoveOption(name, targets, each.arms, joining, *each[4:]) for each in variants]
        elif context.book.moves[name].procedure == "action":
            options += special_actions.options(context, actor, name)
    return MoveChoice(actor, tuple(options), context.board.turn.spent)


def _legal_moves(
    context: Context, actor: int, target: int, allies: tuple[int, ...]
) -> dict[str, list[MoveOption]]:
    """Returns his options against one enemy, with no target filled in. Against himself, they take none."""
    board = context.board
    # Nothing else on the board bears on these, so many positions share them.
    key = (
        actor,
        target,
        board.fighters[actor],
        board.fighters[target],
        board.holds,
        board.turn.spent,
        not allies,
    )
    found: dict[str, list[MoveOption]] | None = context.cache.get(key)
    if found is None:
        found, stats = {}, context.all_stats[actor]
        for name in stats.moves:
            move = context.book.moves[name]
            if move.procedure == "action" or move.takes_target == (target == actor):
                continue
            if not (_hindrance(context, actor, move) or _unmet(Proposal(context, actor, name, target))):
                left = row_effects.uses_left(context, actor, name, move)
                option = MoveOption(
                    name, (), ARMS * move.takes_arm, (), move.idle, free=move.free, uses_left=left
                )
                weapons = (
                    weapons_at_hand(context, actor) if move.deals == "weapon" and stats.weapons else [None]
                )
                found[name] = [option._replace(using=using) for using in weapons]
        context.cache.store(key, found)
    return found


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


def with_weapon(context: Context, actor: int, action: Action) -> Action:
    """Returns a legal action with its weapon filled in, where he has several and named none."""
    takes_weapon = context.book.moves[action.move].deals == "weapon" and context.all_stats[actor].carried
    if action.using or not takes_weapon:
        return action
    return action._replace(using=next(iter(weapons_at_hand(context, actor)), None))


def refusal(context: Context, actor: int, action: Action) -> str | None:
    """Says why the rules do not allow this action, if they do not. With no target, any target will do."""
    book, all_stats = context.book, context.all_stats
    move, target = book.moves[action.move], action.target
    if move.procedure == "action" and action.move in all_stats[actor].moves:
        return special_actions.refusal(context, actor, action)
    if target is None:
        enemies = (move.takes_target and _enemies(context, actor)) or [actor]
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
        or ("{name} has only one target" if action.also else None)
        or (_wrong_weapon(context, actor, move, action.using) if action.using else None)
    )
    if reason:
        what = f"a {move.family}" if book.families[move.family].focus else move.name
        ways = [_BIND_HELPLESS] * (book.host == "d20") + [_BIND_UNDER_PILE] * book.has_piles
        names = {"actor": all_stats[actor].name, "target": all_stats[target].name, "name": move.name}
        return reason.format(**names, what=what, bindable=", or else ".join(ways))
    if action.allies and not move.takes_allies:
        return f"nobody can join in {move.name}"
    for ally in action.allies:
        if reason := _cannot_join(context, actor, ally):
            return f"{all_stats[ally].name} {reason}"
    return None


def _wrong_weapon(context: Context, actor: int, move: Move, using: str) -> str | None:
    stats = context.all_stats[actor]
    if move.deals != "weapon":
        return "{name} takes no weapon"
    if using not in stats.carried:
        return _literal(f"{stats.name} has no weapon {quoted(using)}")
    if using in weapons_at_hand(context, actor):
        return None
    if stats.routine and context.board.turn.spent:
        return "{actor} has begun an attack routine: a weapon has to be his first move"
    return (
        "a missile cannot be used in a grapple: escape first"
        if stats.carried[using].ranged
        else _NO_WEAPON_FITS
    )


def is_old_school_move(book: Rulebook, name: str) -> bool:
    """Says whether the old-school procedures play it, as they do every move of an old-school game."""
    return book.host != "d20" or _of_a_pile(book.moves[name])


def _of_a_pile(move: Move) -> bool:
    return move.procedure in ("pile", "break-free") or "let-go" in move.effects


def may_counter(context: Context, defender: int, name: str, attacker: int) -> bool:
    counter = context.book.counters[name]
    return not (
        (counter.needs or counter.uses) and _unmet(Proposal(context, defender, name, attacker), counter)
    )


def within_limits(context: Context, actor: int, name: str, target: int) -> bool:
    """Says whether he has a use of the move left, and meets its named needs."""
    return not _past_limits(Proposal(context, actor, name, target), context.book.moves[name])


def _unmet(proposal: Proposal, counter: Counter | None = None) -> str | None:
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
            return "{name} " + _literal(why_unmet(context.book, need, who))
    return None


def _untrained(context: Context, actor: int, move: str) -> str | None:
    stats = context.all_stats[actor]
    if move in stats.moves:
        return None
    lacks = {"actions": "{actor} has no action to use", "rope": "{name} needs rope = true on {actor}'s sheet"}
    if only_with := context.book.moves[move].only_with:
        return lacks.get(only_with, '{name} needs the ruling rescue = "on"')
    if move == "punch" and not stats.sheet.unarmed:
        return "{actor} cannot punch, as his sheet has unarmed = false"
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
    if (
        book.host == "d20"
        and board.holds
        and board.is_in_pile(actor)
        and not (move.idle or _of_a_pile(move) or move.procedure == "bind")
    ):
        held = board.holders_of(actor)
        return "{actor} is under a pile: break free first" if held else "{actor} has a hold: let go first"
    if book.host == "old-school" and board.turn.spent and move.deals != "weapon" and move.takes_target:
        return "{actor} has begun an attack routine: go on with it, or end the turn"
    return None


def _absent(status: Status) -> str:
    gone = {"bound": "is bound", "fled": "has fled", "surrendered": "has surrendered", "beaten": "is beaten"}
    return gone.get(status.absence, "is out")


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _enemies(context: Context, actor: int) -> list[int]:
    """Returns those whom he may target. `_no_target` says why the others are not among them."""
    side, board = context.all_stats[actor].side, context.board
    if (opponent := board.opponent_of(actor)) is not None:
        return [opponent]
    everyone = enumerate(zip(context.all_stats, board.fighters, strict=True))
    return [fighter for fighter, (stats, status) in everyone if stats.side != side and not status.absence]


def _no_target(context: Context, actor: int, target: int) -> str | None:
    all_stats, board = context.all_stats, context.board
    if all_stats[target].side == all_stats[actor].side:
        return "{target} is not an enemy of {actor}"
    if board.fighters[target].out:
        return f"{{target}} {_absent(board.fighters[target])}"
    if board.opponent_of(actor) not in (None, target):
        return "{actor} is tied up with someone else, and cannot reach {target}"
    return None


def free_allies(context: Context, actor: int, move: Move) -> tuple[int, ...]:
    return _free_allies(context, actor) if move.takes_allies else ()


def _free_allies(context: Context, actor: int) -> tuple[int, ...]:
    side, everyone = context.all_stats[actor].side, enumerate(context.all_stats)
    return tuple(
        [ally for ally, stats in everyone if stats.side == side and not _cannot_join(context, actor, ally)]
    )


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
        return "leads this attempt: name only the others"
    if all_stats[ally].side != all_stats[actor].side:
        return "is on another side"
    if not context.can_act(ally):
        return _absent(status) if status.out else f"is {context.totals(ally).cannot_act}"
    if board.hold_by(ally):
        return "has a hold already (whoever holds the target counts without being named)"
    if board.holders_of(ally) or status.grappling is not None:
        return "is held" if board.holders_of(ally) else "is in a grapple"
    return "has acted this round" if "acted" in status.flags else None
