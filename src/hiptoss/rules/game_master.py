"""The game master sets and clears conditions, and changes who is in the fight and who is up."""

from hiptoss.core.errors import IllegalAnswerError, listed
from hiptoss.core.events import Ceased, OrderSet
from hiptoss.core.machine import Action
from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.vocabulary import CALM_TURNS
from hiptoss.rules.board import FLAT_FOOTED, GONE, Absence, Condition, Hold, Status
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.holds import arm_taken
from hiptoss.rules.stats import Stats
from hiptoss.sheets.positions import position_faults

_ANY_GAME = ("prone", "asleep", "held", "holding", "out")
_D20_ONLY = ("flat-footed", "grappling", "pinned", "calm", "hurt-right-arm", "hurt-left-arm")
_TIMED = {"flat-footed": FLAT_FOOTED, "calm": Condition("calm", CALM_TURNS)}


def conditions_of(book: Rulebook, *, any_host: bool = False) -> tuple[str, ...]:
    has_endings = any(effect.ending for effect in book.row_effects)
    gone = tuple(how for how in GONE if how != "beaten" or has_endings)
    return _ANY_GAME + _D20_ONLY * (any_host or book.host == "d20") + book.given_conditions + gone


def set_condition(
    builder: BoardBuilder,
    fighter: int,
    condition: str,
    others: tuple[int, ...] = (),
    number: int | None = None,
    move: str | None = None,
) -> None:
    """Sets any condition but `out`, which is a matter of hit points. `number` is turns, or a hold's count."""
    name = builder.all_stats[fighter].name
    _check_known(builder.book, condition)
    if condition in GONE:
        builder.leave_fight(fighter, condition)
        return
    if (status := builder[fighter]).out:
        fix = "clear that" if status.gone else "heal him"
        raise IllegalAnswerError(f"{name} {status.why_absent}: {fix} first")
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
        case "pinned":
            partner = builder[fighter].grappling
            if partner is None:
                raise IllegalAnswerError(f"a pin needs a grapple: first set {name} grappling someone")
            builder.end(partner, "pinned")
            builder.pin(fighter, partner)
        case "grappling":
            _grapple(builder, fighter, _one_other(builder, fighter, condition, others))
        case "holding":
            _hold(builder, (fighter,), _one_other(builder, fighter, condition, others), number, move)
        case "held":
            piled = builder.book.has_piles and not move and others
            holders = others if piled else (_one_other(builder, fighter, condition, others),)
            _hold(builder, holders, fighter, number, move)
        case _:
            builder.give(fighter, _TIMED.get(condition, Condition(condition)))


def clear_condition(builder: BoardBuilder, fighter: int, condition: str) -> None:
    name = builder.all_stats[fighter].name
    _check_known(builder.book, condition)
    if condition not in builder.board.conditions(fighter):
        raise IllegalAnswerError(f"{name} does not have the condition {condition}")
    match condition:
        case "out":
            raise IllegalAnswerError(f"{name} is out for want of hit points: heal him above 0")
        case "prone":
            totals = builder.totals(fighter)
            if totals.helpless or "asleep" in totals.rows:
                raise IllegalAnswerError(f"{name} is {totals.cannot_act or 'helpless'}: clear that first")
            builder.stand_up(fighter)
        case "bound" | "fled" | "surrendered" | "beaten":
            builder.set(fighter, absence="", ending="")  # whoever clears this has yet to `match_health`
            builder.log.append(Ceased(fighter, "out"))
        case "grappling":
            builder.end_grapple(fighter)
        case "held":
            builder.free(fighter)
        case "holding":
            builder.let_go(fighter)
        case _:
            builder.end(fighter, condition)


def join(builder: BoardBuilder, after: int | None, absence: Absence) -> None:
    """Adds the next fighter of the list, last in the order unless `after` is given. No timer ticks."""
    turn, newcomer = builder.board.turn, len(builder.board.fighters)
    status = Status(absence) if absence else Status(conditions=(FLAT_FOOTED,) * (builder.book.host == "d20"))
    builder.set_board(fighters=(*builder.board.fighters, status))
    if turn.rolling:
        return
    if after not in turn.order:
        after = None
    at = len(turn.order) if after is None else turn.order.index(after) + 1
    this_round = after is None or after == turn.active or after in turn.waiting
    order = (*turn.order[:at], newcomer, *turn.order[at:])
    _set_order(builder, order, {*turn.waiting, *[newcomer] * this_round})


def leave(builder: BoardBuilder, fighter: int) -> None:
    """Removes him. His place stays in the order, unseen, so that his timers still count down."""
    builder.withdraw(fighter, "removed")
    board = builder.board
    builder.set_board(next_roll=tuple(each for each in board.next_roll if each.fighter != fighter))


def reorder(builder: BoardBuilder, first: tuple[int, ...]) -> None:
    """Puts these first, and leaves the rest as they were. Nobody gains or loses a turn this round."""
    turn = builder.board.turn
    present = [fighter for fighter, status in enumerate(builder.board.fighters) if not status.removed]
    order = tuple(dict.fromkeys((*first, *turn.order, *present)))
    _set_order(builder, order, set(order if turn.rolling else turn.waiting))
    builder.set_turn(rolling=False, fixed=turn.fixed or builder.book.host == "d20")
    builder.log.append(OrderSet(tuple(fighter for fighter in order if fighter in present)))


def spend_turn(builder: BoardBuilder, fighter: int) -> None:
    """Costs him what `end` would, before the turn ends: a martial artist's hold, but no place in a pile."""
    builder.lose_hold(fighter)
    builder.set(fighter, last_move="")
    if builder.book.host != "d20":
        builder.flag(fighter, "acted")


def delay(builder: BoardBuilder, fighter: int) -> None:
    """Has the fighter who is up wait, until `act` or until his place comes round again."""
    if builder.board.turn.spent:
        raise IllegalAnswerError(f"{builder.all_stats[fighter].name} has begun his turn, and cannot delay it")
    builder.flag(fighter, "delaying")
    builder.end_turn()


def act(builder: BoardBuilder, fighter: int) -> None:
    """Has one who delayed act next, after the present turn. In a d20 game he keeps that place."""
    turn, flags, name = builder.board.turn, builder[fighter].flags, builder.all_stats[fighter].name
    if "delaying" not in flags:
        raise IllegalAnswerError(f"{name} is not delaying: he has to delay on his own turn first")
    if turn.active is None:
        raise IllegalAnswerError("nobody is up: give the dice that are asked for first")
    if "acted" in flags and builder.book.host != "d20":
        raise IllegalAnswerError(f"{name} has joined a pile, which was his action for this round")
    builder.unflag(fighter, "delaying")
    if fighter not in turn.waiting:  # otherwise a new round has begun, and his place has yet to come round
        builder.flag(fighter, "resuming")
    ahead = [other for other in turn.waiting if other != fighter and "resuming" in builder[other].flags]
    waiting = tuple(dict.fromkeys((*ahead, fighter, *turn.waiting)))
    order = [other for other in turn.order if other != fighter]
    order.insert(order.index((turn.active, *ahead)[-1]) + 1, fighter)
    keeps_place = builder.book.host == "d20" or not turn.fixed
    builder.set_turn(waiting=waiting, order=tuple(order) if keeps_place else turn.order)


def match_health(builder: BoardBuilder, fighter: int, absence: Absence) -> None:
    """Puts him out or brings him back, after his hit points were set. One who is gone stays gone."""
    status = builder[fighter]
    if status.gone:
        return
    if not absence and status.out:
        builder.revive(fighter)
    elif status.absence == "dead":
        builder.set(fighter, absence=absence)
    elif absence:
        builder.go_out(fighter, dead=absence == "dead")
    builder.unflag(fighter, "past-regenerating")


def fit_to_sheet(builder: BoardBuilder, fighter: int, before: Stats) -> None:
    """Ends the grapple or hold that a fighter's edited sheet does not allow."""
    hold, stats = builder.board.hold_by(fighter), builder.all_stats[fighter]
    if before.side != stats.side:
        builder.untie(fighter)
    elif hold and hold.move and hold.move not in stats.moves:
        builder.let_go(fighter)


def _set_order(builder: BoardBuilder, order: tuple[int, ...], waiting: set[int]) -> None:
    builder.set_turn(order=order, waiting=tuple(fighter for fighter in order if fighter in waiting))


def _check_known(book: Rulebook, condition: str) -> None:
    if condition not in (known := conditions_of(book)):
        raise IllegalAnswerError(f"{book.name} has no condition {condition}: it has {listed(known)}")


def _one_other(builder: BoardBuilder, fighter: int, condition: str, others: tuple[int, ...]) -> int:
    partner, name = builder[fighter].grappling, builder.all_stats[fighter].name
    if len(others) == 1:
        return others[0]
    if not others and partner is not None:
        return partner
    raise IllegalAnswerError(f"name the one other fighter, like: set {name} {condition} NAME")


def _check_position(
    builder: BoardBuilder,
    parties: tuple[int, ...],
    grapples: set[frozenset[int]],
    piles: dict[int, tuple[int, ...]],
) -> None:
    """Refuses grapples and piles that cannot stand together, or whose parties are not awake."""
    names = [stats.name for stats in builder.all_stats]
    sides = {stats.name: stats.side for stats in builder.all_stats}
    pairs = [[names[min(pair)], names[max(pair)]] for pair in grapples]
    named = [(names[victim], [names[holder] for holder in holders]) for victim, holders in piles.items()]
    for _, cause, fix in position_faults(sides, pairs, named):
        raise IllegalAnswerError(f"{cause}. {fix}")
    for party in parties:
        if not (status := builder[party]).awake:
            raise IllegalAnswerError(f"{names[party]} {status.why_absent if status.out else 'is asleep'}")


def _grapple(builder: BoardBuilder, one: int, other: int) -> None:
    board, pair = builder.board, (one, other)
    grapples = {frozenset((each, its)) for each in pair if (its := builder[each].grappling) is not None}
    victims = (hold.victim for hold in board.holds if not hold.move and {hold.holder, hold.victim} & {*pair})
    piles = {victim: board.holders_of(victim) for victim in victims}
    _check_position(builder, pair, {frozenset(pair), *grapples}, piles)
    if not grapples:
        builder.start_grapple(one, other)


def _hold(
    builder: BoardBuilder, holders: tuple[int, ...], victim: int, count: int | None, move: str | None
) -> None:
    if builder.book.host == "d20" and (move or not builder.book.has_piles):
        _martial_hold(builder, holders[0], victim, 1 if count is None else count, move)
        return
    if count is not None or move:
        raise IllegalAnswerError("a pile has no move and no count")
    for party in (victim, *holders):
        builder.end_grapple(party)
    everyone = tuple(sorted({*holders, *builder.board.holders_of(victim)}))
    on_holders = {holder: its for holder in holders if (its := builder.board.holders_of(holder))}
    _check_position(builder, (*holders, victim), set(), on_holders | {victim: everyone})
    for holder in holders:
        if builder.board.opponent_of(holder) != victim:
            builder.let_go(holder)
    builder.pile_on(everyone, victim)


def _martial_hold(builder: BoardBuilder, holder: int, victim: int, count: int, move: str | None) -> None:
    book, stats = builder.book, builder.all_stats[holder]
    holds = [name for name in stats.moves if "hold" in book.moves[name].effects]
    if not holds:
        raise IllegalAnswerError(f"{stats.name} knows no holds: set a grapple or a pin instead")
    if move not in holds:
        raise IllegalAnswerError(f"name the hold as well: {listed(holds, 'or')}")
    if not 1 <= count < book.rulings.hold_rounds:
        raise IllegalAnswerError(f"a hold's count is 1 to {book.rulings.hold_rounds - 1}")
    _grapple(builder, holder, victim)
    builder.end(holder, "pinned")
    hold = Hold(holder, victim, move, count, arm_taken(builder, holder, Action(move, victim)))
    builder.take_hold((hold,), book.moves[move].name)
