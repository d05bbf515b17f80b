"""The game master sets or clears a condition. A hold still has a holder, and sleep a length."""

from hiptoss.core.errors import IllegalAnswerError, listed
from hiptoss.core.events import Became, Ceased
from hiptoss.rulebook import Rulebook
from hiptoss.rules import effects, martial_arts
from hiptoss.rules.board import CALM_TURNS, Hold
from hiptoss.rules.board_builder import Draft
from hiptoss.rules.legality import takes_arm
from hiptoss.rules.machine import Rules

_ANY_GAME = ("prone", "asleep", "held", "holding", "out")
_D20_ONLY = ("flat-footed", "grappling", "pinned", "calm", "hurt-right-arm", "hurt-left-arm")
CONDITIONS = _ANY_GAME + _D20_ONLY


def conditions_of(book: Rulebook) -> tuple[str, ...]:
    return CONDITIONS if book.host == "d20" else _ANY_GAME


def impose(
    rules: Rules,
    draft: Draft,
    fighter: int,
    condition: str,
    others: tuple[int, ...] = (),
    number: int | None = None,
    move: str | None = None,
) -> None:
    """Any condition but `out`, which is a matter of hit points. `number` is turns, or a hold's count."""
    name = rules.names[fighter]
    _check(rules, condition)
    if draft[fighter].out:
        raise IllegalAnswerError(f"{name} is out: heal him first")
    if number is not None and condition not in ("asleep", "held", "holding"):
        raise IllegalAnswerError(f"{condition} takes no number")
    if (others or move) and condition not in ("grappling", "held", "holding"):
        raise IllegalAnswerError(f"{condition} names nobody else")
    match condition:
        case "prone":
            draft.knock_prone(fighter)
        case "asleep":
            if not number or number < 0:
                raise IllegalAnswerError(f"sleep needs a length in turns, like: set {name} asleep 3")
            draft.fall_asleep(fighter, number)
        case "flat-footed":
            draft.set(fighter, flat_footed=True)
            draft.log.append(Became(fighter, condition))
        case "calm":
            draft.set(fighter, calm=CALM_TURNS)
            draft.log.append(Became(fighter, condition))
        case "hurt-right-arm" | "hurt-left-arm":
            draft.hurt_arm(fighter, condition.split("-")[1])
        case "pinned":
            partner = draft[fighter].grappling
            if partner is None:
                raise IllegalAnswerError(f"a pin needs a grapple: first set {name} grappling someone")
            draft.unpin(partner)
            draft.pin(fighter, partner)
        case "grappling":
            _grapple(rules, draft, fighter, _one_other(rules, draft, fighter, condition, others))
        case "holding":
            _hold(
                rules, draft, (fighter,), _one_other(rules, draft, fighter, condition, others), number, move
            )
        case "held":
            piled = rules.book.has_piles and not move and others
            holders = others if piled else (_one_other(rules, draft, fighter, condition, others),)
            _hold(rules, draft, holders, fighter, number, move)


def lift(rules: Rules, draft: Draft, fighter: int, condition: str) -> None:
    name, status = rules.names[fighter], draft[fighter]
    _check(rules, condition)
    if condition not in draft.board.conditions(fighter):
        raise IllegalAnswerError(f"{name} does not have the condition {condition}")
    match condition:
        case "out":
            raise IllegalAnswerError(f"{name} is out for want of hit points: heal him above 0")
        case "prone":
            if status.asleep:
                raise IllegalAnswerError(f"{name} is asleep: clear that first")
            draft.stand_up(fighter)
        case "asleep":
            draft.wake(fighter)
        case "grappling":
            draft.end_grapple(fighter)
        case "pinned":
            draft.unpin(fighter)
        case "held":
            draft.free(fighter)
        case "holding":
            draft.let_go(fighter)
        case _:
            draft.set(
                fighter,
                flat_footed=status.flat_footed and condition != "flat-footed",
                calm=0 if condition == "calm" else status.calm,
                hurt_arms=tuple(arm for arm in status.hurt_arms if condition != f"hurt-{arm}-arm"),
            )
            draft.log.append(Ceased(fighter, condition))


def _check(rules: Rules, condition: str) -> None:
    known = conditions_of(rules.book)
    if condition not in known:
        raise IllegalAnswerError(f"{rules.book.name} has no condition {condition}: it has {listed(known)}")


def _one_other(rules: Rules, draft: Draft, fighter: int, condition: str, others: tuple[int, ...]) -> int:
    partner = draft[fighter].grappling
    if len(others) == 1:
        return others[0]
    if not others and partner is not None:
        return partner
    raise IllegalAnswerError(f"name the one other fighter, like: set {rules.names[fighter]} {condition} NAME")


def _check_pair(rules: Rules, draft: Draft, actor: int, other: int) -> None:
    if rules.sides[actor] == rules.sides[other]:
        raise IllegalAnswerError(f"{rules.names[other]} is not an enemy of {rules.names[actor]}")
    for party in (actor, other):
        if not draft[party].awake:
            raise IllegalAnswerError(f"{rules.names[party]} is {'out' if draft[party].out else 'asleep'}")


def _grapple(rules: Rules, draft: Draft, one: int, other: int) -> None:
    _check_pair(rules, draft, one, other)
    if draft[one].grappling == other:
        return
    for party in (one, other):
        if draft.board.is_in_pile(party):
            raise IllegalAnswerError(f"{rules.names[party]} is in a pile: clear that first")
        if draft[party].grappling is not None:
            raise IllegalAnswerError(f"{rules.names[party]} is in another grapple: clear that first")
    draft.start_grapple(one, other)


def _hold(
    rules: Rules, draft: Draft, holders: tuple[int, ...], victim: int, count: int | None, move: str | None
) -> None:
    if rules.book.host == "d20" and (move or not rules.book.has_piles):
        _martial_hold(rules, draft, holders[0], victim, 1 if count is None else count, move)
        return
    if count is not None or move:
        raise IllegalAnswerError("a pile has no move and no count")
    for party in (victim, *holders):
        draft.end_grapple(party)
    everyone = tuple(sorted({*holders, *draft.board.holders_of(victim)}))
    if len({rules.sides[holder] for holder in everyone}) > 1:
        raise IllegalAnswerError(f"all who hold {rules.names[victim]} have to be on one side")
    for holder in holders:
        _check_pair(rules, draft, holder, victim)
        if draft.board.holders_of(holder):
            raise IllegalAnswerError(f"{rules.names[holder]} is held himself: clear that first")
        if draft.board.opponent_of(holder) != victim:
            draft.let_go(holder)
    effects.pile_on(draft, everyone, victim)


def _martial_hold(rules: Rules, draft: Draft, holder: int, victim: int, count: int, move: str | None) -> None:
    holds = [name for name in rules.cast[holder].moves if "hold" in rules.book.moves[name].effects]
    if not holds:
        raise IllegalAnswerError(f"{rules.names[holder]} knows no holds: set a grapple or a pin instead")
    if move not in holds:
        raise IllegalAnswerError(f"name the hold as well: {listed(holds, 'or')}")
    if not 1 <= count < rules.book.rulings.hold_rounds:
        raise IllegalAnswerError(f"a hold's count is 1 to {rules.book.rulings.hold_rounds - 1}")
    _grapple(rules, draft, holder, victim)
    draft.unpin(holder)
    row = rules.book.moves[move]
    arm = martial_arts.usual_arm(draft.board, holder, move, victim) if takes_arm(row) else None
    draft.take_hold((Hold(holder, victim, move, count, arm),), row.name)
