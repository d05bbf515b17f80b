"""Each fighter has a card, with as much on it as the viewer may see."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from hiptoss.rulebook import Rulebook
from hiptoss.rules.board import Condition
from hiptoss.rules.stats import Stats
from hiptoss.table.display import views, visibility
from hiptoss.table.display.profile import profile
from hiptoss.table.display.visibility import Visibility
from hiptoss.table.state import State
from hiptoss.web.fight.model import FighterCard, NamedFighter

_ON_A_CARD = ("AC", "Defense", "Grapple", "Reflex")
_known_numbers = WeakKeyDictionary[Stats, dict[tuple[Condition, ...], tuple[tuple[str, str], ...]]]()


def who(state: State, fighter: int) -> NamedFighter:
    return NamedFighter(fighter, state.rules.names[fighter])


def cards(state: State, visible: Visibility, auto: Mapping[str, str]) -> tuple[FighterCard, ...]:
    sides, active = list(dict.fromkeys(state.rules.sides)), state.active

    def card(fighter: int) -> FighterCard:
        how, stats = views.standing(state, fighter), state.rules.all_stats[fighter]
        known = visible.covers(how.side)
        return FighterCard(
            fighter=fighter,
            name=how.name,
            side=how.side,
            side_number=sides.index(how.side),
            up=fighter == active,
            asked=visibility.is_asked(state, fighter),
            state=visibility.rough_state(state, fighter),
            conditions=how.conditions,
            remarks=tuple(views.remarks(state, fighter, numbers=known)),
            points=how if known else None,
            numbers=_numbers(stats, state.rules.book, state.board.fighters[fighter].conditions)
            if known
            else (),
            feats=stats.sheet.feats if known else (),
            tactic=auto.get(how.side) if known else None,
        )

    return tuple(map(card, views.in_turn_order(state)))


def _numbers(stats: Stats, book: Rulebook, conditions: tuple[Condition, ...]) -> tuple[tuple[str, str], ...]:
    """Counts the conditions that an effect gave him, and not those that come and go with his position."""
    given = tuple(Condition(each.name) for each in conditions if each.name in book.given_conditions)
    known = _known_numbers.setdefault(stats, {})
    if given not in known:
        found = profile(stats.sheet, book, given)
        armor, *rest = ((each.label, each.value) for each in found.figures if each.label in _ON_A_CARD)
        known[given] = (armor, *(("Attack", each.totals) for each in found.attacks[:1]), *rest)
    return known[given]
