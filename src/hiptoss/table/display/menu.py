"""A menu has the legal answers to a choice, each with its modifiers and its odds."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from hiptoss.analysis.odds import Odds, reply_odds, unanswered_odds
from hiptoss.core.machine import NO_REPLY, Action, MoveChoice, MoveOption, ReplyChoice
from hiptoss.core.rolls import Roll, total
from hiptoss.rulebook import Counter, Move
from hiptoss.rulebook.vocabulary import SIZES
from hiptoss.rulebook.words import EFFECTS, effects_in_a_word, effects_in_brief, hit_and_miss, own_effects
from hiptoss.rules import row_effects, special_actions
from hiptoss.rules.allies import fellow_holders, needs_allies
from hiptoss.rules.attacks import NATURAL_THREAT
from hiptoss.rules.holds import hold_attempted
from hiptoss.rules.legality import refusal
from hiptoss.sheets import Effect, Weapon
from hiptoss.table.display.profile import riders_in_words
from hiptoss.table.state import State


class MoveItem(NamedTuple):
    option: MoveOption
    action: Action  # the one that the figures are for
    name: str
    family: str
    roll: Roll | None  # the first that the move itself calls for
    odds: Odds  # if the target does not reply
    effect: str  # what it does beside damage
    gist: str  # the same in a word
    provokes: bool

    @property
    def bonus(self) -> str:
        return _bonus(self.roll)


class ReplyItem(NamedTuple):
    reply: str
    name: str
    roll: Roll | None
    odds: Odds  # of the move that is being answered
    effect: str

    @property
    def bonus(self) -> str:
        return _bonus(self.roll)

    @property
    def stops(self) -> Fraction:
        return 1 - self.odds.lands


def _bonus(roll: Roll | None) -> str:
    return f"{total(roll.modifiers):+}" if roll else ""


def percent(chance: Fraction | float) -> str:
    """Only what is certain shows as 0% or 100%."""
    text = f"{float(chance):.0%}"
    return text if chance in (0, 1) else {"0%": "<1%", "100%": ">99%"}.get(text, text)


def move_choice(state: State) -> MoveChoice:
    if not isinstance(state.question, MoveChoice):
        raise state.not_asked("a move")
    return state.question


def move_option(state: State, move: str, using: str | None = None) -> MoveOption:
    """Returns the option of a legal move, with that weapon or special action or else the usual one."""
    return next(
        each for each in move_choice(state).options if each.move == move and using in (None, each.using)
    )


def is_special(state: State, action: Action | MoveOption) -> bool:
    """Says whether this is the use of a special action, whose name is then in `using`."""
    return state.rules.book.moves[action.move].procedure == "action"


def move_menu(state: State) -> list[MoveItem]:
    """Returns the moves in the menu's order. The figures are for the first target, with no ally named."""
    return [
        move_item(state, Action(option.move, next(iter(option.targets), None), using=option.using))
        for option in move_choice(state).options
    ]


def move_item(state: State, action: Action) -> MoveItem:
    """Returns the figures for one legal action, such as the same move against another target."""
    rules, question, option = state.rules, move_choice(state), move_option(state, action.move, action.using)
    move, actor = rules.book.moves[action.move], question.fighter
    stats = rules.all_stats[actor]
    weapon = stats.weapon_for(move, question.attack, option.using)
    name = stats.label(move, weapon, in_full=True)
    roll, provokes = rules.first_roll(state.board, action)
    effects = effects_in_brief(effect for effect in move.effects if effect != "hold")
    gist = next(filter(None, (EFFECTS[effect].button for effect in move.effects)), "")
    if hold := hold_attempted(rules.context(state.board), actor, action):
        results = [*effects_in_brief(move.finish), own_effects(rules.book, move, move.on_finish)]
        finish, last = ", ".join(filter(None, results)) or "ends", rules.book.rulings.hold_rounds
        word = effects_in_a_word(rules.book, move.on_finish) or finish.split()[-1]
        gist = word if hold.held_for == last else f"hold {hold.held_for}"
        effects.insert(0, finish if hold.held_for == last else f"{gist}, {finish} at {last}")
    effects += _own_words(state, actor, action.move, move)
    gist = gist or effects_in_a_word(rules.book, move.on_hit)
    if weapon:
        shown = _as_played(state, actor, weapon)
        effects += filter(None, [riders_in_words(shown)])
        size = 0 if action.target is None else rules.all_stats[action.target].size_rank
        grabs = shown.grab and size <= stats.largest_grabbed(weapon)
        gist = gist or ("grab" if grabs else "trip" if shown.trip else "")
    if move.procedure == "action" and option.using:
        special = stats.actions[option.using]
        left = special_actions.uses_left(rules.context(state.board), actor, special)
        name, gist = special.name, "heal" if special.heal else special.condition or ""
        effects = [Effect.to_text(special), *["free"] * special.free, *[f"{left} left"] * (left is not None)]
    odds = unanswered_odds(rules, state.position, state.healths, action)
    return MoveItem(option, action, name, move.family, roll, odds, ", ".join(effects), gist, provokes)


def _as_played(state: State, fighter: int, weapon: Weapon) -> Weapon:
    """Returns the weapon for a menu: a grab names its largest size, and only d20 games grab or trip."""
    is_d20, largest = state.rules.book.host == "d20", state.rules.all_stats[fighter].largest_grabbed(weapon)
    size = SIZES[largest] if is_d20 and weapon.grab and largest >= 0 else None
    changes = {"kinds": (), "grab": bool(size), "grab_size": size, "trip": is_d20 and weapon.trip}
    return weapon.model_copy(update=changes)


def _own_words(state: State, fighter: int, name: str, row: Move | Counter) -> list[str]:
    left = row_effects.uses_left(state.rules.context(state.board), fighter, name, row)
    threat = [f"threat {row.threat}-20"] * bool(row.threat and row.threat < NATURAL_THREAT)
    results = filter(None, [hit_and_miss(state.rules.book, row)])
    return [*threat, *[f"{left} left"] * (left is not None), *results]


def with_all(state: State, item: MoveItem) -> MoveItem:
    """Returns the same move, with every ally who may join."""
    return move_item(state, item.action._replace(allies=item.option.allies))


def without_allies(state: State, action: Action) -> str | None:
    """Says how the move is made with no ally named, or returns None where that has them all join."""
    context, actor = state.rules.context(state.board), move_choice(state).fighter
    if needs_allies(context, actor, action):
        return None
    helped = action.target is not None and fellow_holders(context, actor, action.target)
    return "with only those who hold him" if helped else "alone"


def usual_target(items: Sequence[MoveItem]) -> int | None:
    """Returns whom a menu's figures are for, unless an item says otherwise."""
    return next((item.action.target for item in items if item.action.target is not None), None)


def reply_menu(state: State) -> list[ReplyItem]:
    question = state.question
    assert isinstance(question, ReplyChoice)
    odds, counters = reply_odds(state.rules, state.position, state.healths), state.rules.book.counters
    items = []
    for reply, name, roll, _ in question.options:
        words = []
        if counter := counters.get(reply):
            words = effects_in_brief(state.rules.book.counter_effects(counter))
            words += _own_words(state, question.fighter, reply, counter)
        items.append(ReplyItem(reply, name, roll, odds[reply], ", ".join(words)))
    return items


def reply_name(state: State, reply: str) -> str:
    counter = state.rules.book.counters.get(reply)
    return counter.name if counter else reply.capitalize()


def surest_reply(replies: Mapping[str, Odds]) -> str | None:
    """Returns the reply that stops a move most often and, of those, lets the least damage through."""
    return min((reply for reply in replies if reply != NO_REPLY), key=lambda r: replies[r][:2], default=None)


def closed_moves(state: State) -> dict[str, str]:
    """Returns the moves that whoever is up knows but cannot make now, each with the reason."""
    context, actor = state.rules.context(state.board), move_choice(state).fighter
    reasons = {move: refusal(context, actor, Action(move)) for move in state.rules.all_stats[actor].moves}
    return {move: reason for move, reason in reasons.items() if reason}


def closed_actions(state: State) -> dict[str, str]:
    """Returns the special actions of whoever is up that he cannot use now, each with the reason."""
    context, actor = state.rules.context(state.board), move_choice(state).fighter
    actions = state.rules.all_stats[actor].actions
    reasons = {name: special_actions.refusal(context, actor, Action("", using=name)) for name in actions}
    return {name: reason for name, reason in reasons.items() if reason}
