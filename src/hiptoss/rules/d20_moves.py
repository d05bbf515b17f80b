"""A move in a d20 game, from being declared to its last phase."""

from hiptoss.core.events import Moved
from hiptoss.core.machine import Action, Outcome, Scene
from hiptoss.core.rolls import Purpose, Roll
from hiptoss.rulebook import Move
from hiptoss.rules import d20, martial_arts
from hiptoss.rules.board import Hold
from hiptoss.rules.board_builder import Draft
from hiptoss.rules.effects import Aftermath, Change, Intent
from hiptoss.rules.exchange import Blow, Exchange, Plan
from hiptoss.rules.legality import Ring, takes_arm
from hiptoss.rules.scenes import Contest, Dozing

OPPORTUNITY, CHECK, WON, SLEEP = "opportunity", "check", "won", "sleep"


def declare(ring: Ring, draft: Draft, actor: int, action: Action) -> Intent:
    move, board = ring.book.moves[action.move], ring.board
    name, target, arm, _ = action
    if target is not None and takes_arm(move) and arm is None:
        action = action._replace(arm=martial_arts.usual_arm(board, actor, name, target))
    hold = _hold(ring, actor, action)
    label = ring.cast[actor].label(move, board.turn.spent)
    draft.log.append(Moved(actor, name, label, target, action.arm, held_for=hold.held_for if hold else 0))
    if not hold or hold.held_for == 1:  # anything but keeping up his hold loses it
        draft.lose_hold(actor)
    if target is not None and (strike := d20.opportunity(ring, actor, name, target)):
        label = ring.cast[target].label(ring.book.moves[strike], 0)
        draft.log.append(Moved(target, strike, label, actor, opportunity=True))
        return Intent(actor, action, OPPORTUNITY)
    return Intent(actor, action)


def stage(ring: Ring, intent: Intent) -> Scene | Outcome:
    """The scene for the phase that a move has reached."""
    actor, action, phase = intent
    move, target, attack = ring.book.moves[action.move], action.target, ring.board.turn.spent
    if target is None:
        return Outcome(_landed(ring, intent, actor))
    if phase == OPPORTUNITY:
        return Exchange.of(_opportunity(ring, intent, target))
    if phase == SLEEP:
        assert move.sleep
        return Dozing(intent, actor, target, move.sleep, Aftermath(_ending(move, actor), landed=True)).begun()
    if phase.startswith(martial_arts.COUNTERED):
        counter = ring.book.counters[phase.removeprefix(martial_arts.COUNTERED)]
        sleep = martial_arts.sleep_from(ring, counter)
        assert sleep
        return Dozing(intent, target, actor, sleep, Aftermath()).begun()
    if phase == WON:
        blow = Blow(_landed(ring, intent, target), d20.move_damage(ring, actor, action.move, target, attack))
        return Exchange.of(Plan(intent, None, blow))
    if phase == CHECK or move.procedure == "check":
        modifiers = d20.check_modifiers(ring, actor, attack), d20.check_modifiers(ring, target)
        return Contest(intent, target, *modifiers, Aftermath(then=Intent(actor, action, WON)), Aftermath())
    count = hold.held_for if (hold := _hold(ring, actor, action)) else 1
    roll = d20.attack_roll(ring, actor, action.move, target, attack, count)
    if move.procedure == "grab":
        return Exchange.of(Plan(intent, roll, Blow(Aftermath(then=Intent(actor, action, CHECK)))))
    return Exchange.of(_attack(ring, intent, roll, target, count))


def _attack(ring: Ring, intent: Intent, roll: Roll, target: int, count: int) -> Plan:
    actor, action, _ = intent
    blow = _blow(ring, roll, action.move, target, ring.board.turn.spent, _landed(ring, intent, target), count)
    failed = Aftermath((Change("lose-hold", actor, actor),) if count > 1 else ())
    return martial_arts.with_replies(ring, Plan(intent, roll, blow, failed), target)


def _opportunity(ring: Ring, intent: Intent, target: int) -> Plan:
    actor, action, _ = intent
    spent = (Change("mark", target, target, "opportunity_spent"),)
    goes_ahead = Aftermath(spent, then=Intent(actor, action))
    strike = d20.opportunity(ring, actor, action.move, target)
    if strike is None:  # the game master has changed things since
        return Plan(intent, None, Blow(Aftermath(then=Intent(actor, action))))
    hit = Aftermath(spent) if ring.book.moves[action.move].procedure == "grab" else goes_ahead
    roll = d20.attack_roll(ring, target, strike, actor, 0)
    return Plan(intent, roll, _blow(ring, roll, strike, actor, 0, hit), goes_ahead)


def _blow(
    ring: Ring, roll: Roll, name: str, target: int, attack: int, then: Aftermath, count: int = 1
) -> Blow:
    weapon = ring.cast[roll.fighter].weapons[attack] if ring.book.moves[name].deals == "weapon" else None
    return Blow(
        then,
        d20.move_damage(ring, roll.fighter, name, target, attack, count),
        Roll(roll.fighter, Purpose.CONFIRM, roll.modifiers, roll.against),
        d20.multiplier(ring, weapon.multiplier) if weapon else d20.multiplier(ring),
    )


def _hold(ring: Ring, actor: int, action: Action) -> Hold | None:
    if action.target is None or "hold" not in ring.book.moves[action.move].effects:
        return None
    return martial_arts.hold_attempted(ring.board, actor, action.move, action.target, action.arm)


def _landed(ring: Ring, intent: Intent, target: int) -> Aftermath:
    actor, action, _ = intent
    move, hold = ring.book.moves[action.move], _hold(ring, actor, action)
    effects: list[str] = list(move.effects)
    ending = _ending(move, actor)
    if hold and hold.held_for < ring.book.rulings.hold_rounds:
        ending = (Change("hold", actor, target, (hold, move.name)), Change("end-turn", actor, actor))
    elif hold:
        effects += move.finish
    changes = martial_arts.changes_of(ring, effects, move, actor, target, action.arm)
    if "sleep" in effects:
        return Aftermath(changes, True, Intent(actor, action, SLEEP), otherwise=ending)
    return Aftermath(changes + ending, landed=True, spends=not move.free)


def _ending(move: Move, actor: int) -> tuple[Change, ...]:
    """What comes last of all, after any sleep die. For a hold, at its last count."""
    end_turn = Change("end-turn", actor, actor)
    if "hold" in move.effects:
        return Change("lose-hold", actor, actor), end_turn
    return (end_turn,) if "end-turn" in move.effects else ()
