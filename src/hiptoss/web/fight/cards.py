"""The fighters' cards."""

from collections.abc import Mapping

from hiptoss.core.rolls import total
from hiptoss.rules.stats import Stats
from hiptoss.table.display import views, visibility
from hiptoss.table.display.visibility import Visibility
from hiptoss.table.state import State
from hiptoss.web.fight.model import Card, Points, Who


def who(state: State, fighter: int) -> Who:
    return Who(fighter, state.rules.names[fighter])


def cards(state: State, visible: Visibility, auto: Mapping[str, str]) -> tuple[Card, ...]:
    sides, active = list(dict.fromkeys(state.rules.sides)), state.active

    def card(fighter: int) -> Card:
        how, stats = views.standing(state, fighter), state.rules.all_stats[fighter]
        known = visible.covers(how.side)
        return Card(
            fighter=fighter,
            name=how.name,
            side=how.side,
            side_number=sides.index(how.side),
            up=fighter == active,
            asked=visibility.is_asked(state, fighter),
            out=how.fate is not None,
            state=visibility.rough_state(state, fighter),
            conditions=how.conditions,
            remarks=tuple(views.remarks(state, fighter, numbers=known)),
            points=Points(how.hp, how.max_hp, how.nonlethal) if known else None,
            numbers=_numbers(stats, state.rules.book.host) if known else (),
            feats=stats.sheet.feats if known else (),
            tactic=auto.get(how.side) if known else None,
        )

    return tuple(map(card, views.in_turn_order(state)))


def _numbers(stats: Stats, host: str) -> tuple[tuple[str, str], ...]:
    numbers = [("AC", str(stats.ac)), ("Base attack", "/".join(f"{base:+}" for base in stats.bases))]
    if host == "d20":
        numbers += [("Grapple", f"{total(stats.grapple):+}"), ("Reflex", f"{stats.reflex:+}")]
    return tuple(numbers)
