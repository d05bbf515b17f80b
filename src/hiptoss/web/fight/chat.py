"""The last exchange is offered as a few lines of text, to paste into a chat."""

from collections.abc import Sequence

from hiptoss.core.events import Event, Moved, RoundBegan, Ruled, TurnBegan, TurnMissed
from hiptoss.table.display import narration, visibility
from hiptoss.table.history import HistoryEntry
from hiptoss.table.state import State

MAX_CHARACTERS = 1_900  # some chats take no more than 2,000
_ENTRIES_SEARCHED = 100


def last_exchange(state: State, entries: Sequence[HistoryEntry], *, revealed: bool) -> str:
    """Tells of the last move and what came of it. All read a chat, so it has what the shared screen shows."""
    visible = visibility.for_seat(state, None, revealed=revealed)
    happened: list[Event] = []
    for entry in reversed(entries[-_ENTRIES_SEARCHED:]):
        for event in reversed(list(visibility.events_seen(entry.events, visible, state.rules.sides))):
            if not isinstance(event, RoundBegan | TurnBegan | TurnMissed):
                happened.insert(0, event)
            if _begins_exchange(event, state):
                text = "\n".join(line.text for line in narration.narrate(happened, state.rules))
                return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…"
    return ""


def _begins_exchange(event: Event, state: State) -> bool:
    if isinstance(event, Moved):
        move = state.rules.book.moves.get(event.move)
        return not (event.opportunity or (move and move.idle))
    return isinstance(event, Ruled) and event.what == "other"
