"""A move in a d20 game, from being declared to its last phase."""

from hiptoss.core.events import Moved
from hiptoss.core.machine import Action, Outcome, Scene
from hiptoss.core.rolls import Purpose, Roll
from hiptoss.rulebook import Move
from hiptoss.rules import d20, martial_arts
from hiptoss.rules.board import Hold
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.effects import Aftermath, Change, Intent
from hiptoss.rules.exchange import Blow, Exchange, Plan
from hiptoss.rules.legality import Context, takes_arm
from hiptoss.rules.scenes import Contest, Dozing

OPPORTUNITY, CHECK, WON, SLEEP = "opportunity", "check", "won", "sleep"


def declare(context: Context, builder: BoardBuilder, actor: int, action: Action) -> Intent:
    move, board = context.book.moves[action.move], context.board
    name, target, arm, _ = action
    if target is not None and takes_arm(move) and arm is None:
        action = action._replace(arm=martial_arts.usual_arm(board, actor, name, target))
    hold = _hold(context, actor, action)
    label = context.all_stats[actor].label(move, board.turn.spent)
    builder.log.append(Moved(actor, name, label, target, action.arm, held_for=hold.held_for if hold else 0))
    if not hold or hold.held_for == 1:  # anything but keeping up his hold loses it
        builder.lose_hold(actor)
    if target is not None and (strike := d20.opportunity(context, actor, name, target)):
        label = context.all_stats[target].label(context.book.moves[strike], 0)
        builder.log.append(Moved(target, strike, label, actor, opportunity=True))
        return Intent(actor, action, OPPORTUNITY)
    return Intent(actor, action)


def stage(context: Context, intent: Intent) -> Scene | Outcome:
    """The scene for the phase that a move has reached."""
    actor, action, phase = intent
    move, target, attack = context.book.moves[action.move], action.target, context.board.turn.spent
    if target is None:
        return Outcome(_landed(context, intent, actor))
    if phase == OPPORTUNITY:
        return Exchange.of(_opportunity(context, intent, target))
    if phase == SLEEP:
        assert move.sleep
        return Dozing(intent, actor, target, move.sleep, Aftermath(_ending(move, actor), landed=True)).begun()
    if phase.startswith(martial_arts.COUNTERED):
        counter = context.book.counters[phase.removeprefix(martial_arts.COUNTERED)]
        sleep = martial_arts.sleep_from(context, counter)
        assert sleep
        return Dozing(intent, target, actor, sleep, Aftermath()).begun()
    if phase == WON:
        blow = Blow(
            _landed(context, intent, target), d20.move_damage(context, actor, action.move, target, attack)
        )
        return Exchange.of(Plan(intent, None, blow))
    if phase == CHECK or move.procedure == "check":
        modifiers = d20.check_modifiers(context, actor, attack), d20.check_modifiers(context, target)
        return Contest(intent, target, *modifiers, Aftermath(then=Intent(actor, action, WON)), Aftermath())
    count = hold.held_for if (hold := _hold(context, actor, action)) else 1
    roll = d20.attack_roll(context, actor, action.move, target, attack, count)
    if move.procedure == "grab":
        return Exchange.of(Plan(intent, roll, Blow(Aftermath(then=Intent(actor, action, CHECK)))))
    return Exchange.of(_attack(context, intent, roll, target, count))


def _attack(context: Context, intent: Intent, roll: Roll, target: int, count: int) -> Plan:
    actor, action, _ = intent
    blow = _blow(
        context, roll, action.move, target, context.board.turn.spent, _landed(context, intent, target), count
    )
    failed = Aftermath((Change("lose-hold", actor, actor),) if count > 1 else ())
    return martial_arts.with_replies(context, Plan(intent, roll, blow, failed), target)


def _opportunity(context: Context, intent: Intent, target: int) -> Plan:
    actor, action, _ = intent
    spent = (Change("mark", target, target, "opportunity_spent"),)
    goes_ahead = Aftermath(spent, then=Intent(actor, action))
    strike = d20.opportunity(context, actor, action.move, target)
    if strike is None:  # the game master has changed things since
        return Plan(intent, None, Blow(Aftermath(then=Intent(actor, action))))
    hit = Aftermath(spent) if context.book.moves[action.move].procedure == "grab" else goes_ahead
    roll = d20.attack_roll(context, target, strike, actor, 0)
    return Plan(intent, roll, _blow(context, roll, strike, actor, 0, hit), goes_ahead)


def _blow(
    context: Context, roll: Roll, name: str, target: int, attack: int, then: Aftermath, count: int = 1
) -> Blow:
    weapon = (
        context.all_stats[roll.fighter].weapons[attack]
        if context.book.moves[name].deals == "weapon"
        else None
    )
    return Blow(
        then,
        d20.move_damage(context, roll.fighter, name, target, attack, count),
        Roll(roll.fighter, Purpose.CONFIRM, roll.modifiers, roll.against),
        d20.multiplier(context, weapon.multiplier) if weapon else d20.multiplier(context),
    )


def _hold(context: Context, actor: int, action: Action) -> Hold | None:
    if action.target is None or "hold" not in context.book.moves[action.move].effects:
        return None
    return martial_arts.hold_attempted(context.board, actor, action.move, action.target, action.arm)


def _landed(context: Context, intent: Intent, target: int) -> Aftermath:
    actor, action, _ = intent
    move, hold = context.book.moves[action.move], _hold(context, actor, action)
    effects: list[str] = list(move.effects)
    ending = _ending(move, actor)
    if hold and hold.held_for < context.book.rulings.hold_rounds:
        ending = (Change("hold", actor, target, (hold, move.name)), Change("end-turn", actor, actor))
    elif hold:
        effects += move.finish
    changes = martial_arts.changes_of(context, effects, move, actor, target, action.arm)
    if "sleep" in effects:
        return Aftermath(changes, True, Intent(actor, action, SLEEP), otherwise=ending)
    return Aftermath(changes + ending, landed=True, spends=not move.free)


def _ending(move: Move, actor: int) -> tuple[Change, ...]:
    """What comes last of all, after any sleep die. For a hold, at its last count."""
    end_turn = Change("end-turn", actor, actor)
    if "hold" in move.effects:
        return Change("lose-hold", actor, actor), end_turn
    return (end_turn,) if "end-turn" in move.effects else ()
