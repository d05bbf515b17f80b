"""Each fighter has a card, with as much on it as the viewer may see."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from weakref import WeakKeyDictionary

from hiptoss.rules.board import GONE, Condition
from hiptoss.rules.special_actions import uses_left
from hiptoss.rules.stats import Stats
from hiptoss.sheets import Fighter
from hiptoss.table.display import views, visibility
from hiptoss.table.display.profile import Profile, profile
from hiptoss.table.display.visibility import Visibility
from hiptoss.table.state import State
from hiptoss.web.fight.model import FighterCard, NamedFighter

_ON_A_CARD = ("AC", "Defense", "Grapple", "Reflex")
_NOT_MARKED = (*GONE, "out", "grappling", "holding", "held", "pinned", "flat-footed")
_profiles = WeakKeyDictionary[Stats, dict[tuple[Condition, ...], Profile]]()


def who(state: State, fighter: int) -> NamedFighter:
    return NamedFighter(fighter, state.rules.names[fighter])


def cards(state: State, visible: Visibility, auto: Mapping[str, str]) -> tuple[FighterCard, ...]:
    public, private = _all_cards(state, tuple(auto.items()))
    return tuple(
        whole if visible.covers(card.side) else card for card, whole in zip(public, private, strict=True)
    )


@lru_cache(maxsize=32)
def _all_cards(
    state: State, auto: tuple[tuple[str, str], ...]
) -> tuple[list[FighterCard], list[FighterCard]]:
    """Makes each card as anyone sees it, and as his own side does. All viewers pick from these."""
    sides, active, tactics = views.sides(state), state.active, dict(auto)
    public, private = [], []
    for fighter in views.in_turn_order(state):
        how, found = views.standing(state, fighter), _profile(state, fighter)
        card = FighterCard(
            fighter=fighter,
            name=how.name,
            side=how.side,
            side_number=sides.index(how.side),
            up=fighter == active,
            asked=visibility.is_asked(state, fighter),
            out=not state.in_fight(fighter),
            state=visibility.rough_state(state, fighter),
            marks=_marks(state, fighter),
            remarks=tuple(views.remarks(state, fighter, numbers=False)),
        )
        whole = card._replace(
            remarks=tuple(views.remarks(state, fighter)),
            points=how,
            numbers=tuple(_numbers(state.rules.all_stats[fighter].sheet, found)),
            traits=tuple(_traits(state, fighter, found)),
            feats=state.rules.all_stats[fighter].sheet.feats,
            tactic=tactics.get(how.side),
        )
        public.append(card)
        private.append(whole)
    return public, private


def _marks(state: State, fighter: int) -> tuple[str, ...]:
    board, book = state.board, state.rules.book
    named = [each for each in board.conditions(fighter) if each not in _NOT_MARKED]
    flags = ["hidden"] * (fighter in state.hidden) + ["delaying"] * (fighter in state.delaying)
    return (*flags, *(book.condition_name(each) if each in book.conditions else each for each in named))


def _profile(state: State, fighter: int) -> Profile:
    """Counts what spells and the game master have laid on him, but not his stance in this exchange."""
    stats, book = state.rules.all_stats[fighter], state.rules.book
    conditions = state.board.fighters[fighter].conditions
    lasting = tuple(each for each in conditions if each.modifiers or each.name in book.given_conditions)
    known = _profiles.setdefault(stats, {})
    if lasting not in known:
        known[lasting] = profile(stats.sheet, book, lasting)
    return known[lasting]


def _numbers(sheet: Fighter, found: Profile) -> Iterator[tuple[str, str]]:
    (label, armor), *rest = ((each.label, each.value) for each in found.figures if each.label in _ON_A_CARD)
    if sheet.descending_ac is not None:  # both ways, as old-school books print it
        armor = f"{sheet.descending_ac - (int(armor) - sheet.armor_class)} [{armor}]"
    yield label, armor
    for attack in found.attacks[:1]:  # by name, as a move or a weapon may have a bonus of its own
        yield attack.name[0].upper() + attack.name[1:], attack.totals
    yield from rest


def _traits(state: State, fighter: int, found: Profile) -> Iterator[tuple[str, str]]:
    actions = state.rules.all_stats[fighter].actions
    for label, text, _ in found.abilities:
        if label in actions and actions[label].uses:
            left = uses_left(state.rules.context(state.board), fighter, actions[label])
            text = actions[label].model_copy(update={"uses": None}).to_text().partition(": ")[2]
            label = f"{label} ({left} left)"
        yield label, text
