"""These tests say which of a fighter's special actions he may use now, and on whom."""

from hiptoss.core.errors import listed
from hiptoss.core.machine import Action, MoveOption
from hiptoss.core.text import quoted
from hiptoss.rules.context import Context
from hiptoss.sheets import SpecialAction


def options(context: Context, actor: int, move: str) -> list[MoveOption]:
    found = []
    for special in context.all_stats[actor].actions.values():
        if not _unusable(context, actor, special) and (targets := _targets(context, actor, special)):
            left = uses_left(context, actor, special)
            option = MoveOption(move, targets, using=special.name, max_targets=special.targets)
            found.append(option._replace(free=special.free, uses_left=left))
    return found


def uses_left(context: Context, actor: int, special: SpecialAction) -> int | None:
    """Returns None where there is no limit."""
    return special.uses and max(0, special.uses - context.board.fighters[actor].used.count(special.name))


def refusal(context: Context, actor: int, action: Action) -> str | None:
    """Says why he cannot use it. With no action or no target named, any will do."""
    stats = context.all_stats[actor]
    if action.using is None:
        reasons = [refusal(context, actor, action._replace(using=name)) for name in stats.actions]
        return reasons[0] if all(reasons) else None
    if not (special := stats.actions.get(action.using)):
        return f"{stats.name} has no action {quoted(action.using)}: pick {listed(list(stats.actions), 'or')}"
    if reason := _unusable(context, actor, special):
        return reason
    if action.arm or action.allies:
        return f"{special.name} takes only targets"
    if len(action.targets) > special.targets:
        most = f"at most {special.targets} targets" if special.targets > 1 else "one target"
        return f"{special.name} takes {most}, and {len(action.targets)} are named: leave some out"
    if not (targets := _targets(context, actor, special)):
        return f"there is nobody to use {special.name} on"
    for target in action.targets:
        name, status = context.all_stats[target].name, context.board.fighters[target]
        if action.targets.count(target) > 1:
            return f"{name} is named twice: name each target once"
        if target not in targets:
            aim = {"enemies": "an enemy", "allies": "an ally", "self": "himself"}[special.aimed_at]
            why = f"{name} is not in the fight" if status.out else f"{stats.name} can use it only on {aim}"
            return f"{special.name} cannot be used on {name}: {why}"
    return None


def _unusable(context: Context, actor: int, special: SpecialAction) -> str | None:
    name = context.all_stats[actor].name
    if uses_left(context, actor, special) == 0:
        return f"{name} has no uses of {special.name} left: pick another move"
    if special.free:
        used = "used-free-action" in context.board.fighters[actor].flags
        return f"{name} has had his free action for this turn" if used else None
    if context.board.turn.spent:
        return f"{special.name} has to be the first move of a turn"
    if cause := context.totals(actor).forbidden.get("moves"):
        return f"{special.name} cannot be used while {context.book.condition_name(cause)}"
    return None if context.is_free(actor) else f"{special.name} cannot be used in a grapple or a pile"


def _targets(context: Context, actor: int, special: SpecialAction) -> tuple[int, ...]:
    if special.aimed_at == "self":
        return (actor,)
    side, for_allies = context.all_stats[actor].side, special.aimed_at == "allies"
    within_reach = ("", "out") if for_allies and special.heal else ("",)
    aimed_at = [who for who, stats in enumerate(context.all_stats) if (stats.side == side) == for_allies]
    return tuple([who for who in aimed_at if context.board.fighters[who].absence in within_reach])
