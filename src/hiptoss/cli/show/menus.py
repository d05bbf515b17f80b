"""Shows the legal answers, numbered, with their figures."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from rich.console import RenderableType

from hiptoss.cli.show.screen import TEAL, literal, mean
from hiptoss.cli.show.tables import Row, TextTable
from hiptoss.core.errors import IllegalAnswerError
from hiptoss.core.machine import Action, MoveChoice, ReplyChoice
from hiptoss.table.display import menu, narration
from hiptoss.table.display.menu import MoveItem, ReplyItem
from hiptoss.table.state import State

_FIGURES = (0, 2, 3, 4)


def moves(state: State, items: Sequence[MoveItem]) -> TextTable:
    rows = [
        (*_move_row(number, _marked(item), item), literal(_remark(state, item, items), "dim"))
        for number, item in enumerate(items, 1)
    ]
    return TextTable(("", "Move", "Roll", "Lands", "Damage", ""), rows, figures=_FIGURES)


def moves_in_two_columns(items: Sequence[MoveItem]) -> TextTable:
    rows = [
        (*_move_row(number, _marked(item), item), literal(item.gist, "dim"))
        for number, item in enumerate(items, 1)
    ]
    return _two_columns(("", "Move", "Mod", "Hit", "Dmg", ""), rows)


def targets(state: State, items: Mapping[int, MoveItem], *, two_columns: bool) -> TextTable:
    """Shows the same move against each target, by his number on this menu."""
    rows = [
        _move_row(number, state.rules.names[item.action.target] + " !" * item.provokes, item)
        for number, item in items.items()
        if item.action.target is not None
    ]
    headings = ("", "Target", "Roll", "Lands", "Damage")
    return _two_columns(headings, rows) if two_columns else TextTable(headings, rows, figures=_FIGURES)


def replies(items: Sequence[ReplyItem]) -> TextTable:
    rows = [
        (
            literal(str(number), TEAL),
            item.name,
            item.bonus,
            menu.percent(item.stops),
            mean(item.odds.damage_to_target),
            mean(item.odds.damage_to_actor),
            literal(item.effect, "dim"),
        )
        for number, item in enumerate(items, 1)
    ]
    return TextTable(("", "Reply", "Roll", "Stops it", "Takes", "Deals", ""), rows, figures=(*_FIGURES, 5))


def explanation(state: State) -> list[RenderableType]:
    """Shows each roll on the menu in full, and what closes the moves that are not on it."""
    items: Sequence[MoveItem | ReplyItem]
    closed: dict[str, list[str]] = {}
    if isinstance(state.question, MoveChoice):
        items = menu.move_menu(state)
        for move, reason in menu.closed_moves(state).items():
            if not menu.is_special(state, Action(move)):
                closed.setdefault(reason, []).append(state.rules.book.moves[move].name)
        for name, reason in menu.closed_actions(state).items():
            closed.setdefault(reason, []).append(name)
    elif isinstance(state.question, ReplyChoice):
        items = menu.reply_menu(state)
    else:
        raise IllegalAnswerError("why explains a menu of moves or replies, and there is none now")
    rolls = [(item.name, narration.called_for(item.roll)) for item in items if item.roll]
    reasons = [literal(", ".join(names), "bold") + literal(f": {why}") for why, names in closed.items()]
    return [TextTable(("", ""), rolls), *([literal("Closed now", "dim")] if reasons else []), *reasons]


def _marked(item: MoveItem) -> str:
    return item.name + " !" * item.provokes


def _move_row(number: int, name: str, item: MoveItem) -> Row:
    damage = mean(item.odds.damage_to_target) if item.roll or item.odds.damage_to_target else ""
    figures = menu.percent(item.odds.lands) if item.roll else "", damage
    return literal(str(number), TEAL), name, item.bonus, *figures


def _remark(state: State, item: MoveItem, items: Sequence[MoveItem]) -> str:
    notes, target, has_one_target = [item.effect], item.action.target, len(item.option.targets) == 1
    if item.option.max_targets > 1:
        notes.append(f"up to {item.option.max_targets} targets")
    elif target is not None and target != menu.usual_target(items) and (item.roll or has_one_target):
        notes.append(f"on {state.rules.names[target]}")
    if item.option.allies and not menu.without_allies(state, item.action):
        notes.append("with all free allies")
    elif item.option.allies:
        notes.append(f"{menu.percent(menu.with_all(state, item).odds.lands)} if all join")
    return "; ".join(filter(None, notes))


def _two_columns(headings: Sequence[str], rows: Sequence[Row]) -> TextTable:
    half, width = (len(rows) + 1) // 2, len(headings)
    pairs = zip_longest(rows[:half], rows[half:], fillvalue=("",) * width)
    figures = [*_FIGURES, *(width + 1 + at for at in _FIGURES)]
    joined = [(*left, "", *right) for left, right in pairs]
    return TextTable((*headings, "", *headings), joined, figures=figures, gap=1)
