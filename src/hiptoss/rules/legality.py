"""One set of tests says which moves are legal, against whom, and why the others are not."""

from itertools import chain

from hiptoss.core.machine import Action, MoveChoice, MoveOption
from hiptoss.core.text import quoted
from hiptoss.rulebook import Move, Rulebook
from hiptoss.rules import row_effects, special_actions
from hiptoss.rules.allies import cannot_join, free_allies
from hiptoss.rules.board import ARMS
from hiptoss.rules.context import Context
from hiptoss.rules.needs import NO_WEAPON_FITS, Proposal, literal, unmet_need, weapons_at_hand

_BIND_HELPLESS = "an enemy who is asleep or helpless, as the first move of a turn, outside a grapple"
_BIND_UNDER_PILE = "a prone victim who has been held since an earlier round"


def move_choice(context: Context, actor: int) -> MoveChoice:
    options: list[MoveOption] = []
    allies = free_allies(context, actor) if context.book.has_piles else ()
    groups = _alike(context, _enemies(context, actor))
    against = [(group, _legal_moves(context, actor, group[0], allies)) for group in groups]
    untargeted = _legal_moves(context, actor, actor, allies)
    for name in context.all_stats[actor].moves:
        if name in untargeted:
            options += untargeted[name]
        elif targets := tuple(sorted(chain(*[group for group, legal in against if name in legal]))):
            joining = allies if context.book.moves[name].takes_allies else ()
            variants = next(legal[name] for _, legal in against if name in legal)
            options += [MoveOption(name, targets, each.arms, joining, *each[4:]) for each in variants]
        elif context.book.moves[name].procedure == "action":
            options += special_actions.options(context, actor, name)
    return MoveChoice(actor, tuple(options), context.board.turn.spent)


def _alike(context: Context, enemies: list[int]) -> list[list[int]]:
    """Groups the enemies whom no need can tell apart, so that a crowd is tested once."""
    statuses, all_stats = context.board.fighters, context.all_stats
    tied = {fighter for hold in context.board.holds for fighter in hold[:2]}
    groups: dict[object, list[int]] = {}
    for enemy in enemies:
        key = enemy if enemy in tied else (statuses[enemy], all_stats[enemy].size_rank)
        groups.setdefault(key, []).append(enemy)
    return list(groups.values())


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
            if not (_hindrance(context, actor, move) or unmet_need(Proposal(context, actor, name, target))):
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
            (t for t in enemies if not unmet_need(Proposal(context, actor, action.move, t))), enemies[0]
        )
    elif not move.takes_target:
        return f"{move.name} takes no target"
    reason = (
        _untrained(context, actor, action.move)
        or _hindrance(context, actor, move)
        or (_no_target(context, actor, target) if move.takes_target else None)
        or unmet_need(Proposal(context, actor, action.move, target))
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
        if reason := cannot_join(context, actor, ally):
            return f"{all_stats[ally].name} {reason}"
    return None


def _wrong_weapon(context: Context, actor: int, move: Move, using: str) -> str | None:
    stats = context.all_stats[actor]
    if move.deals != "weapon":
        return "{name} takes no weapon"
    if using not in stats.carried:
        return literal(f"{stats.name} has no weapon {quoted(using)}")
    if using in weapons_at_hand(context, actor):
        return None
    if stats.routine and context.board.turn.spent:
        return "{actor} has begun an attack routine: a weapon has to be his first move"
    return NO_WEAPON_FITS


def is_old_school_move(book: Rulebook, name: str) -> bool:
    """Says whether the old-school procedures play it, as they do every move of an old-school game."""
    return book.host != "d20" or _of_a_pile(book.moves[name])


def _of_a_pile(move: Move) -> bool:
    return move.procedure in ("pile", "break-free") or "let-go" in move.effects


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
        return f"{{actor}} is {literal(book.condition_name(cause))}{fix}"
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
        return f"{{target}} {board.fighters[target].why_absent}"
    if board.opponent_of(actor) not in (None, target):
        return "{actor} is tied up with someone else, and cannot reach {target}"
    return None
