"""Describes where a fight stands, by name, for people and programs."""

from collections import Counter
from itertools import chain, zip_longest
from typing import Any, Literal, NamedTuple

from hiptoss.core.errors import listed
from hiptoss.core.machine import FightOver, MoveChoice, MoveOption, ReplyChoice
from hiptoss.core.rolls import Roll
from hiptoss.rules.board import LEFT, OWN_TURNS, RIGHT, ROUNDS, Condition
from hiptoss.sheets import Scenario
from hiptoss.sheets.fighter import all_attacks
from hiptoss.table.display import menu
from hiptoss.table.display.narration import figure_name, listed_names
from hiptoss.table.overrides import present_sheet
from hiptoss.table.overrides.conditions import NO_NOTE
from hiptoss.table.overrides.sheets import kind_of
from hiptoss.table.state import State


class Question(NamedTuple):
    """This says what is asked next, and of whom."""

    kind: Literal["move", "reply", "roll"]
    fighter: str
    options: tuple[str, ...] = ()  # the legal moves or replies
    dice: str | None = None  # for a roll


class _StandingTuple(NamedTuple):
    name: str
    side: str
    hp: int  # never below 0
    max_hp: int
    conditions: tuple[str, ...]
    nonlethal: int  # how much of his damage
    below_zero: int
    fate: str | None  # for whoever is out: "knocked out", "dying" or "dead"
    vitality: int | None = None  # in a game that has it; `hp` is then this and wounds together
    wounds: int | None = None


class Standing(_StandingTuple):
    """This says how one fighter is doing. Programs unpack it into ten, so anything else is an attribute."""

    temp_hp: int = 0  # beside `hp`


def question(state: State) -> Question | None:
    asked = state.question
    if isinstance(asked, FightOver):
        return None
    name = state.rules.names[asked.fighter]
    if isinstance(asked, MoveChoice):
        return Question("move", name, tuple(sorted({option.move for option in asked.options})))
    if isinstance(asked, ReplyChoice):
        return Question("reply", name, tuple(sorted(option.reply for option in asked.options)))
    return Question("roll", name, dice=str(asked.dice))


def weapons(state: State) -> tuple[str, ...]:
    return tuple(option.using for option in _options(state, special=False) if option.using)


def actions(state: State) -> dict[str, tuple[str, ...]]:
    names = state.rules.names
    options = _options(state, special=True)
    return {option.using: tuple(names[each] for each in option.targets) for option in options if option.using}


def _options(state: State, *, special: bool) -> list[MoveOption]:
    options = asked.options if isinstance(asked := state.question, MoveChoice) else ()
    return [option for option in options if menu.is_special(state, option) == special]


def incoming(state: State, choice: ReplyChoice) -> str:
    """Describes the attack that a reply is wanted to."""
    names = state.rules.names
    attack = f"{names[choice.attacker]}'s {state.rules.book.moves[choice.move].name}"
    if not choice.has_hit:
        return f"{attack} is coming at {names[choice.fighter]}"
    return f"{attack} hits {names[choice.fighter]}" + (
        "" if choice.total is None else f" with {choice.total}"
    )


def waiting_for(state: State) -> str | None:
    """Puts the pending question as a sentence."""
    asked = question(state)
    if asked is None:
        return None
    return f"Waiting for {asked.fighter}'s {asked.kind}: {asked.dice or listed(asked.options, 'or')}"


def heading(state: State, *, numbers: bool = True) -> str:
    """Gives the round and whose turn it is, or the ending. Only with `numbers` does it draw on a sheet."""
    if state.result:
        return f"Round {state.round}: {progress(state)}"
    if state.active is None:
        return f"Round {state.round}: initiative" if state.board.turn.rolling else f"Round {state.round}"
    attacks = len(state.rules.all_stats[state.active].bases)
    which = f", attack {state.board.turn.spent + 1} of {attacks}" if numbers and attacks > 1 else ""
    return f"Round {state.round}: {state.rules.names[state.active]}'s turn{which}"


def progress(state: State) -> str:
    """Says in a few words how far the fight has come."""
    if over := state.result:
        return f"won by {over.winner}" if over.winner else "over, no winner"
    return f"in round {state.round}"


def sides(state: State) -> list[str]:
    """Lists the sides, but for any that has only fighters whom the viewer must not know of."""
    return list(dict.fromkeys(side for at, side in enumerate(state.rules.sides) if at not in state.unseen))


def matchup(state: State, most: int = 4) -> str:
    """Names the sides, as in `Edda vs Goblins`."""
    names = sides(state)
    return " vs ".join(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"])


def notes(state: State, fighter: int) -> tuple[str, ...]:
    """Returns the notes on his sheet, which are for the game master alone."""
    return state.rules.all_stats[fighter].sheet.notes


def standing(state: State, fighter: int) -> Standing:
    rules, health = state.rules, state.healths[fighter]
    how = Standing(
        rules.names[fighter],
        rules.sides[fighter],
        rules.health.endurance(health._replace(temp=0)),
        health.max_hp + health.max_vitality,
        state.board.conditions(fighter),
        health.nonlethal,
        max(0, -health.hp),
        rules.health.fate(health),
        health.vitality if rules.health.pools > 1 else None,
        max(0, health.hp) if rules.health.pools > 1 else None,
    )
    how.temp_hp = health.temp
    return how


def in_turn_order(state: State) -> list[int]:
    board = state.board
    everyone = dict.fromkeys((*board.turn.order, *state.present))
    return [fighter for fighter in everyone if not board.fighters[fighter].removed]


def by_relevance(state: State, also: int | None = None) -> list[int]:
    """Ranks everyone for a small screen: first those in this exchange, then each side's next in turn."""
    asked, board, order = state.question, state.board, in_turn_order(state)
    first = [state.active, None if isinstance(asked, FightOver) else asked.fighter, also]
    if isinstance(asked, Roll) and asked.against:
        first.append(asked.against.owner)
    if state.active is not None:
        first += [board.opponent_of(state.active), *board.holders_of(state.active)]
    # The sides take turns in the list, so that a mob does not crowd out its few enemies.
    by_side: dict[str, list[int]] = {}
    for fighter in filter(state.in_fight, dict.fromkeys((*board.turn.waiting, *order))):
        by_side.setdefault(state.rules.sides[fighter], []).append(fighter)
    ranked = dict.fromkeys(chain(first, *zip_longest(*by_side.values()), order))
    return [fighter for fighter in ranked if fighter is not None and not board.fighters[fighter].removed]


def remarks(state: State, fighter: int, *, numbers: bool = True) -> list[str]:
    """Lists his conditions, with whom and for how long. Only with `numbers` does it draw on his sheet."""
    status, how = state.board.fighters[fighter], standing(state, fighter)
    found = ["hidden"] if fighter in state.hidden else []
    if status.gone:
        return [*how.conditions, *found]
    if status.out:
        nonlethal = f", {how.nonlethal} nonlethal" if how.nonlethal else ""
        return [f"{how.fate} at {-how.below_zero} hp{nonlethal}" if numbers else "out", *found]
    if "delaying" in status.flags:
        found.append("delaying")
    found += _conditions(state, fighter)
    found += [_timed_modifier(each, numbers=numbers) for each in status.conditions if each.kind == "modifier"]
    return [*_points(how), *found, *_modifiers(state, fighter)] if numbers else found


def _conditions(state: State, fighter: int) -> list[str]:
    board, book, names = state.board, state.rules.book, state.rules.names
    status = board.fighters[fighter]
    said = {name: book.condition_name(name) for name in board.conditions(fighter)}
    for each in status.conditions:
        if each.kind != "modifier":
            said[each.name] = (each.name if each.kind else said[each.name]) + _time_left(each)
    if sleep := status.has("asleep"):
        said["asleep"] = (
            f"asleep, {sleep.rounds - 1} to miss" if sleep.rounds > 1 else "asleep until his turn"
        )
    if status.grappling is not None:
        said["grappling"] = f"grappling {names[status.grappling]}"
    if holders := board.holders_of(fighter):
        since = " since this round" if "newly-held" in status.flags else ""
        said["held"] = f"held by {listed_names(names, holders)}{since}"
    if hold := board.hold_by(fighter):
        said["holding"] = f"holds {names[hold.victim]}"
        if hold.move:
            move = book.moves[hold.move].name + (f", {hold.arm} arm" if hold.arm else "")
            said["holding"] += f": {move}, {hold.held_for} of {book.rulings.hold_rounds}"
    if holders or hold:
        said.pop("grappling", None)  # a hold says as much
    return list(said.values())


def _timed_modifier(modifier: Condition, *, numbers: bool) -> str:
    amounts = ", ".join(f"{amount:+} {figure_name(to)}" for to, amount in modifier.modifiers if numbers)
    note = "" if modifier.name == NO_NOTE else modifier.name
    return (f"{amounts} {note}".strip() or "a modifier") + _time_left(modifier)


def _time_left(condition: Condition) -> str:
    """An old-school timer counts the present round too, which people do not."""
    if not condition.rounds or condition.clock == OWN_TURNS:
        return ""
    left = condition.rounds - (condition.clock == ROUNDS)
    return f" ({left} round{'s' * (left > 1)})" if left else " (this round)"


def _points(how: Standing) -> list[str]:
    pools = [] if how.wounds is None else [f"vitality {how.vitality}, wounds {how.wounds}"]
    return [*pools, f"{how.temp_hp} temporary hp"] if how.temp_hp else pools


def _modifiers(state: State, fighter: int) -> list[str]:
    sheet, waiting = state.rules.all_stats[fighter].sheet, state.board.next_roll
    standing = [f"{each.amount:+} {figure_name(each.to)} {each.note}".rstrip() for each in sheet.modifiers]
    return standing + [f"{each.modifier.amount:+} next roll" for each in waiting if each.fighter == fighter]


def summary(state: State) -> dict[str, Any]:
    """Returns what `play --json` prints."""
    asked, over, prompt = question(state), state.result, None
    if asked:
        detail = {"dice": asked.dice} if asked.dice else {"options": list(asked.options)}
        prompt = {"kind": asked.kind, "fighter": asked.fighter, **detail}
    fighters = [standing(state, fighter) for fighter in state.present]
    return {
        "round": state.round,
        "active": None if state.active is None else state.rules.names[state.active],
        "winner": over and over.winner,
        "prompt": prompt,
        "fighters": {each.name: _in_json(each) for each in fighters},
    }


def _in_json(how: Standing) -> dict[str, Any]:
    left_out = ("name", "vitality", "wounds") if how.wounds is None else ("name",)
    fields = {key: value for key, value in how._asdict().items() if key not in left_out}
    return fields | {"conditions": list(how.conditions), "temp_hp": how.temp_hp}


def as_scenario(state: State, original: Scenario) -> Scenario:
    """Makes a new fight of everyone with his wounds. Those who left stay out, unless a whole side did."""
    present = state.present
    if len({state.rules.sides[fighter] for fighter in present}) < 2:
        present = list(range(len(state.healths)))
    start = {
        f"hurt_{arm}_arm": [state.rules.names[f] for f in present if arm in state.board.fighters[f].hurt_arms]
        for arm in (RIGHT, LEFT)
    }
    changed = {
        "fighters": [present_sheet(state, fighter).to_dict() for fighter in present],
        "start": {key: names for key, names in start.items() if names},
    }
    return Scenario.from_dict(original.to_dict() | changed, rulebook=state.rules.book)


def ignored(state: State) -> list[str]:
    """Returns what the sheets note for the game master, and the rules do not play. A group is listed once."""
    lines, group_sizes = [], Counter(map(kind_of, state.rules.names))
    for fighter in state.present:
        sheet = state.rules.all_stats[fighter].sheet
        effects = [(attack.name, attack.on_hit) for attack in all_attacks(sheet)]
        effects += [(action.name, action) for action in sheet.actions]
        noted = [f"{name}, {effect.note}" for name, effect in effects if effect and effect.note]
        name = kind_of(sheet.name) if group_sizes[kind_of(sheet.name)] > 1 else sheet.name
        lines += [f"{name}: {line}" for line in (*sheet.notes, *noted)]
    return list(dict.fromkeys(lines))
