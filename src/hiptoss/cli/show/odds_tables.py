"""Shows the odds as tables."""

from collections.abc import Mapping

from hiptoss.analysis.odds import Odds
from hiptoss.cli.show.screen import Screen, mean
from hiptoss.cli.show.tables import TextTable
from hiptoss.core.machine import NO_REPLY, Action
from hiptoss.table.display import menu, narration
from hiptoss.table.state import State

Found = Mapping[Action, Mapping[str, Odds]]


def show_replies(state: State, found: Found) -> None:
    """Shows one move against each reply."""
    ((action, replies),) = found.items()
    screen, item, names = Screen(), menu.move_item(state, action), state.rules.names
    actor = names[menu.move_choice(state).fighter]
    target = "target" if action.target is None else names[action.target]
    screen.say(f"{actor}: {item.name}{_aim(state, action)}", "bold")
    if item.roll:
        screen.say(narration.called_for(item.roll))
    if item.effect:
        screen.say(f"If it lands: {item.effect}")
    if item.provokes:
        screen.say("It provokes an attack of opportunity.")
    rows = [
        (menu.reply_name(state, reply), menu.percent(lands), mean(dealt), mean(taken))
        for reply, (lands, dealt, taken) in replies.items()
    ]
    screen.say("")
    screen.show(
        TextTable(
            ("Reply", "Lands", "All targets take" if action.also else f"{target} takes", f"{actor} takes"),
            rows,
            figures=(1, 2, 3),
        )
    )
    screen.say("\nDamage is the mean, misses included.", "dim")


def show_moves(state: State, found: Found) -> None:
    """Shows every move, unanswered and against the reply that stops it most often."""
    screen, names = Screen(), state.rules.names
    target = next((action.target for action in found if action.target is not None), None)
    rows, provoking = [], False
    for action, replies in found.items():
        item, surest = menu.move_item(state, action), menu.surest_reply(replies)
        provoking |= item.provokes
        name = item.name + " !" * item.provokes + _aim(state, action, but=target)
        answered = (menu.reply_name(state, surest), *_figures(replies[surest])) if surest else ("",) * 4
        rows.append((name, item.bonus, *_figures(replies[NO_REPLY]), *answered))
    headings = ("Move", "Roll", "Lands", "Deals", "Takes", "Surest reply", "Lands", "Deals", "Takes")
    shown = len(headings) if any(row[5] for row in rows) else 5
    against = "" if target is None else f" against {names[target]}"
    screen.say(f"{names[menu.move_choice(state).fighter]}'s moves{against}\n", "bold")
    screen.show(TextTable(headings[:shown], [row[:shown] for row in rows], figures=(1, 2, 3, 4, 6, 7, 8)))
    screen.say("\nDamage is the mean, misses included. Name a move to see every reply.", "dim")
    if provoking:
        screen.say("! provokes an attack of opportunity", "dim")


def _figures(odds: Odds) -> tuple[str, str, str]:
    return menu.percent(odds.lands), mean(odds.damage_to_target), mean(odds.damage_to_actor)


def _aim(state: State, action: Action, but: int | None = None) -> str:
    names = state.rules.names
    targets = "" if action.targets in ((), (but,)) else f" on {narration.listed_names(names, action.targets)}"
    return f"{targets}, with {narration.listed_names(names, action.allies)}" if action.allies else targets
