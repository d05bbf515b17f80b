"""The game master sets or clears a condition. A hold still has a holder, and sleep a length."""

from hiptoss.core.errors import IllegalAnswerError, listed
from hiptoss.core.events import Became, Ceased
from hiptoss.rulebook import Rulebook
from hiptoss.rules import effects, martial_arts
from hiptoss.rules.board import CALM_TURNS, Hold
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.legality import takes_arm
from hiptoss.rules.machine import Rules

_ANY_GAME = ("prone", "asleep", "held", "holding", "out")
_D20_ONLY = ("flat-footed", "grappling", "pinned", "calm", "hurt-right-arm", "hurt-left-arm")
CONDITIONS = _ANY_GAME + _D20_ONLY


def conditions_of(book: Rulebook) -> tuple[str, ...]:
    return CONDITIONS if book.host == "d20" else _ANY_GAME


def impose(
    rules: Rules,
    builder: BoardBuilder,
    fighter: int,
    condition: str,
    others: tuple[int, ...] = (),
    number: int | None = None,
    move: str | None = None,
) -> None:
    """Any condition but `out`, which is a matter of hit points. `number` is turns, or a hold's count."""
    name = rules.names[fighter]
    _check(rules, condition)
    if builder[fighter].out:
        raise IllegalAnswerError(f"{name} is out: heal him first")
    if number is not None and condition not in ("asleep", "held", "holding"):
        raise IllegalAnswerError(f"{condition} takes no number")
    if (others or move) and condition not in ("grappling", "held", "holding"):
        raise IllegalAnswerError(f"{condition} names nobody else")
    match condition:
        case "prone":
            builder.knock_prone(fighter)
        case "asleep":
            if not number or number < 0:
                raise IllegalAnswerError(f"sleep needs a length in turns, like: set {name} asleep 3")
            builder.fall_asleep(fighter, number)
        case "flat-footed":
            builder.set(fighter, flat_footed=True)
            builder.log.append(Became(fighter, condition))
        case "calm":
            builder.set(fighter, calm=CALM_TURNS)
            builder.log.append(Became(fighter, condition))
        case "hurt-right-arm" | "hurt-left-arm":
            builder.hurt_arm(fighter, condition.split("-")[1])
        case "pinned":
            partner = builder[fighter].grappling
            if partner is None:
                raise IllegalAnswerError(f"a pin needs a grapple: first set {name} grappling someone")
            builder.unpin(partner)
            builder.pin(fighter, partner)
        case "grappling":
            _grapple(rules, builder, fighter, _one_other(rules, builder, fighter, condition, others))
        case "holding":
            _hold(
                rules,
                builder,
                (fighter,),
                _one_other(rules, builder, fighter, condition, others),
                number,
                move,
            )
        case "held":
            piled = rules.book.has_piles and not move and others
            holders = others if piled else (_one_other(rules, builder, fighter, condition, others),)
            _hold(rules, builder, holders, fighter, number, move)


def lift(rules: Rules, builder: BoardBuilder, fighter: int, condition: str) -> None:
    name, status = rules.names[fighter], builder[fighter]
    _check(rules, condition)
    if condition not in builder.board.conditions(fighter):
        raise IllegalAnswerError(f"{name} does not have the condition {condition}")
    match condition:
        case "out":
            raise IllegalAnswerError(f"{name} is out for want of hit points: heal him above 0")
        case "prone":
            if status.asleep:
                raise IllegalAnswerError(f"{name} is asleep: clear that first")
            builder.stand_up(fighter)
        case "asleep":
            builder.wake(fighter)
        case "grappling":
            builder.end_grapple(fighter)
        case "pinned":
            builder.unpin(fighter)
        case "held":
            builder.free(fighter)
        case "holding":
            builder.let_go(fighter)
        case _:
            builder.set(
                fighter,
                flat_footed=status.flat_footed and condition != "flat-footed",
                calm=0 if condition == "calm" else status.calm,
                hurt_arms=tuple(arm for arm in status.hurt_arms if condition != f"hurt-{arm}-arm"),
            )
            builder.log.append(Ceased(fighter, condition))


def _check(rules: Rules, condition: str) -> None:
    known = conditions_of(rules.book)
    if condition not in known:
        raise IllegalAnswerError(f"{rules.book.name} has no condition {condition}: it has {listed(known)}")


def _one_other(
    rules: Rules, builder: BoardBuilder, fighter: int, condition: str, others: tuple[int, ...]
) -> int:
    partner = builder[fighter].grappling
    if len(others) == 1:
        return others[0]
    if not others and partner is not None:
        return partner
    raise IllegalAnswerError(f"name the one other fighter, like: set {rules.names[fighter]} {condition} NAME")


def _check_pair(rules: Rules, builder: BoardBuilder, actor: int, other: int) -> None:
    if rules.sides[actor] == rules.sides[other]:
        raise IllegalAnswerError(f"{rules.names[other]} is not an enemy of {rules.names[actor]}")
    for party in (actor, other):
        if not builder[party].awake:
            raise IllegalAnswerError(f"{rules.names[party]} is {'out' if builder[party].out else 'asleep'}")


def _grapple(rules: Rules, builder: BoardBuilder, one: int, other: int) -> None:
    _check_pair(rules, builder, one, other)
    if builder[one].grappling == other:
        return
    for party in (one, other):
        if builder.board.is_in_pile(party):
            raise IllegalAnswerError(f"{rules.names[party]} is in a pile: clear that first")
        if builder[party].grappling is not None:
            raise IllegalAnswerError(f"{rules.names[party]} is in another grapple: clear that first")
    builder.start_grapple(one, other)


def _hold(
    rules: Rules,
    builder: BoardBuilder,
    holders: tuple[int, ...],
    victim: int,
    count: int | None,
    move: str | None,
) -> None:
    if rules.book.host == "d20" and (move or not rules.book.has_piles):
        _martial_hold(rules, builder, holders[0], victim, 1 if count is None else count, move)
        return
    if count is not None or move:
        raise IllegalAnswerError("a pile has no move and no count")
    for party in (victim, *holders):
        builder.end_grapple(party)
    everyone = tuple(sorted({*holders, *builder.board.holders_of(victim)}))
    if len({rules.sides[holder] for holder in everyone}) > 1:
        raise IllegalAnswerError(f"all who hold {rules.names[victim]} have to be on one side")
    for holder in holders:
        _check_pair(rules, builder, holder, victim)
        if builder.board.holders_of(holder):
            raise IllegalAnswerError(f"{rules.names[holder]} is held himself: clear that first")
        if builder.board.opponent_of(holder) != victim:
            builder.let_go(holder)
    effects.pile_on(builder, everyone, victim)


def _martial_hold(
    rules: Rules, builder: BoardBuilder, holder: int, victim: int, count: int, move: str | None
) -> None:
    holds = [name for name in rules.all_stats[holder].moves if "hold" in rules.book.moves[name].effects]
    if not holds:
        raise IllegalAnswerError(f"{rules.names[holder]} knows no holds: set a grapple or a pin instead")
    if move not in holds:
        raise IllegalAnswerError(f"name the hold as well: {listed(holds, 'or')}")
    if not 1 <= count < rules.book.rulings.hold_rounds:
        raise IllegalAnswerError(f"a hold's count is 1 to {rules.book.rulings.hold_rounds - 1}")
    _grapple(rules, builder, holder, victim)
    builder.unpin(holder)
    row = rules.book.moves[move]
    arm = martial_arts.usual_arm(builder.board, holder, move, victim) if takes_arm(row) else None
    builder.take_hold((Hold(holder, victim, move, count, arm),), row.name)
