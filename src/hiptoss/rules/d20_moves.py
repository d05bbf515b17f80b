"""These steps play a move in a d20 game, from its being declared to its landing."""

from hiptoss.core.events import Moved
from hiptoss.core.machine import Action, Scene
from hiptoss.core.rolls import Purpose, Roll
from hiptoss.rulebook import Move
from hiptoss.rules import attacks, replies
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Context
from hiptoss.rules.exchange import Blow, Plan, blow
from hiptoss.rules.holds import arm_taken, hold_attempted
from hiptoss.rules.needs import within_limits
from hiptoss.rules.riders import constriction, riders
from hiptoss.rules.row_effects import effect_steps, use_steps
from hiptoss.rules.scenes import OpposedCheck, RollSleep
from hiptoss.rules.steps import EndTurn, FinishMove, LoseHold, MoveStep, SetFlag, Steps, TakeHold, steps_for
from hiptoss.sheets import Weapon


def declare(builder: BoardBuilder, actor: int, action: Action) -> Steps:
    """Logs a move, and returns its first step."""
    stats, move, target = builder.all_stats[actor], builder.book.moves[action.move], action.target
    hold = hold_attempted(builder, actor, action)
    action = action._replace(arm=arm) if (arm := arm_taken(builder, actor, action)) else action
    label = stats.label(move, stats.weapon_for(move, builder.board.turn.spent, action.using))
    builder.log.append(Moved(actor, action.move, label, target, arm, held_for=hold.held_for if hold else 0))
    if not hold or hold.held_for == 1:  # anything but keeping up his hold loses it
        builder.lose_hold(actor)
    if target is not None and (name := opportunity(builder, actor, action.move, target)):
        other, strike = builder.all_stats[target], builder.book.moves[name]
        label = other.label(strike, _opportunity_weapon(builder, target, name))
        builder.log.append(Moved(target, name, label, actor, opportunity=True))
        return (AttackOfOpportunity(actor, action),)
    return (Attempt(actor, action),)


def opportunity(context: Context, actor: int, name: str, target: int) -> str | None:
    """Returns the move with which the target strikes first, if this one provokes him."""
    book, stats, status = context.book, context.all_stats[target], context.board.fighters[target]
    if not context.all_stats[actor].may_provoke(name, book.moves[name]):
        return None
    if "opportunity" in context.totals(target).forbidden or "opportunity-spent" in status.flags:
        return None
    weapon = stats.opportunity_weapon
    if not (context.is_free(target) and (weapon or stats.armed)):
        return None
    known = (
        strike
        for strike in book.opportunity
        if strike in stats.moves and within_limits(context, target, strike, actor)
    )
    return next((strike for strike in known if weapon or book.moves[strike].deals != "weapon"), None)


def _opportunity_weapon(context: Context, fighter: int, name: str) -> Weapon | None:
    return (
        context.all_stats[fighter].opportunity_weapon if context.book.moves[name].deals == "weapon" else None
    )


class AttackOfOpportunity(MoveStep, frozen=True):
    """The target of a move that provokes strikes first. If he hits, a grab fails."""

    def run(self, builder: BoardBuilder) -> Scene | Steps:
        actor, name, target = self.actor, self.action.move, self.action.target
        assert target is not None
        attempt = Attempt(actor, self.action)
        if not (strike := opportunity(builder, actor, name, target)):  # the game master has changed things
            return (attempt,)
        row, move = builder.book.moves[strike], builder.book.moves[name]
        spent = SetFlag(target, "opportunity-spent"), *use_steps(target, strike, row)
        then = _missed(move, actor, target) if move.procedure == "grab" else (attempt,)
        weapon = _opportunity_weapon(builder, target, strike)
        roll = attacks.attack_roll(builder, target, strike, actor, 0, weapon)
        following = riders(builder.all_stats[target], target, actor, weapon, checks=False)
        steps = *spent, *following, *effect_steps(row, row.on_hit, target, actor), *then
        missed = *spent, *effect_steps(row, row.on_miss, target, actor), attempt
        return Plan(self, roll, _hit(builder, roll, strike, weapon, steps), missed).begin()


class Attempt(MoveStep, frozen=True):
    """The move's own roll is made."""

    def run(self, builder: BoardBuilder) -> Scene | Steps:
        board, actor, target = builder.board, self.actor, self.action.target
        if target is None:
            return _landed(builder, actor, self.action, actor)
        if not builder.can_act(actor) or board.fighters[target].absence:
            return (FinishMove(actor),)
        # Nothing else on the board bears on an attempt, so many positions share one.
        key = self, board.fighters[actor], board.fighters[target], board.holds, board.turn.spent
        scene: Scene | Steps | None = builder.cache.get(key)
        if scene is None:
            scene = self._plan(builder, target)
            scene = builder.cache.store(key, builder.cache.setdefault(scene, scene))
        return scene

    def _plan(self, builder: BoardBuilder, target: int) -> Scene | Steps:
        actor, action, attack = self.actor, self.action, builder.board.turn.spent
        move = builder.book.moves[action.move]
        if move.procedure == "bind":
            return _landed(builder, actor, action, target)
        if move.procedure == "check":
            return Check(actor, action).run(builder)
        count = hold.held_for if (hold := hold_attempted(builder, actor, action)) else 1
        weapon = builder.all_stats[actor].weapon_for(move, attack, action.using)
        roll = attacks.attack_roll(builder, actor, action.move, target, attack, weapon, count)
        missed = (*[LoseHold(actor)] * (count > 1), *_missed(move, actor, target))
        if move.procedure == "grab":
            return Plan(self, roll, Blow((Check(actor, action),)), missed).begin()
        following = riders(builder.all_stats[actor], actor, target, weapon, checks=True)
        landed = _landed(builder, actor, action, target, following)
        plan = Plan(self, roll, _hit(builder, roll, action.move, weapon, landed, count), missed)
        if weapon and weapon.ranged:  # a missile cannot be blocked
            return plan.begin()
        return replies.with_replies(builder, plan, action.move, target).begin()


class Check(MoveStep, frozen=True):
    """The opposed check of a move is made."""

    def run(self, builder: BoardBuilder) -> Scene:
        actor, target = self.actor, self.action.target
        assert target is not None
        his = attacks.check_modifiers(builder, actor, builder.board.turn.spent)
        theirs = attacks.check_modifiers(builder, target)
        lost = _missed(builder.book.moves[self.action.move], actor, target)
        return OpposedCheck(self, actor, his, target, theirs, (CheckWon(actor, self.action),), lost)


class CheckWon(MoveStep, frozen=True):
    def run(self, builder: BoardBuilder) -> Scene | Steps:
        actor, action, target = self.actor, self.action, self.action.target
        assert target is not None
        stats, move = builder.all_stats[actor], builder.book.moves[action.move]
        wrestles = attacks.wrestles(builder.book, move)
        weapon = stats.weapon_for(move, builder.board.turn.spent, action.using)
        damage = attacks.move_damage(builder, actor, action.move, target, weapon)
        following = constriction(stats, actor, target) if wrestles or move.procedure == "grab" else ()
        landed = _landed(builder, actor, action, target, following)
        return Plan(self, None, blow(builder, landed, damage)).begin()


def _hit(context: Context, roll: Roll, name: str, weapon: Weapon | None, then: Steps, count: int = 1) -> Blow:
    assert roll.against
    damage = attacks.move_damage(context, roll.fighter, name, roll.against.owner, weapon, count)
    confirm = Roll(roll.fighter, Purpose.CONFIRM, roll.modifiers, roll.against)
    return blow(context, then, damage, confirm, attacks.critical_multiplier(context, weapon))


def _missed(move: Move, actor: int, target: int) -> Steps:
    return *effect_steps(move, move.on_miss, actor, target), FinishMove(actor)


def _landed(context: Context, actor: int, action: Action, target: int, following: Steps = ()) -> Steps:
    """Returns all that follows the damage of a move that lands."""
    book = context.book
    move, hold = book.moves[action.move], hold_attempted(context, actor, action)
    effects, own = move.effects, move.on_hit
    if hold and hold.held_for >= book.rulings.hold_rounds:
        effects, own = effects + move.finish, own + move.on_finish
        following += (LoseHold(actor),)
    elif hold:
        following += (TakeHold(target, hold),)
    last = *effect_steps(move, own, actor, target), *[EndTurn(actor)] * bool(hold or "end-turn" in effects)
    steps = steps_for(effects, actor, target, arm=action.arm or "", rises=book.rises_early(move))
    if "sleep" in effects and move.sleep:
        steps += (RollSleep(actor, target, move.sleep),)
    return (*steps, *following, *last, FinishMove(actor, landed=True, spends=not move.free))
