"""The mat pictures everyone: each side apart, and those who have hold of each other together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hiptoss.table.state import State
from hiptoss.web.fight.model import FighterCard, HoldGroup, HoldLabel, Mat, SideGroup

_FEW = 3  # fighters, above which each side gets a corner of its own


class _Link(NamedTuple):
    """A link is one holder's hold, or a grapple, which is listed once for the pair."""

    by: int
    on: int
    label: HoldLabel
    text: str


def mat(state: State, cards: Sequence[FighterCard]) -> Mat:
    """Fighters stand in listed order, so that a new turn order moves nobody from under a finger."""
    by_number, links = {card.fighter: card for card in cards}, defaultdict[int, list[_Link]](list)
    for link in _links(state):
        if link.by in by_number and link.on in by_number:
            links[link.on].append(link)
    linked = {*links, *(link.by for each in links.values() for link in each)}
    sides = defaultdict[str, list[FighterCard]](list)
    for card in sorted(cards, key=lambda card: (card.side_number, card.fighter)):
        if card.fighter not in linked:
            sides[card.side].append(card)
    return Mat(
        groups=tuple(_group(links[victim], by_number) for victim in sorted(links)),
        sides=tuple(SideGroup(name, free[0].side_number, tuple(free)) for name, free in sides.items()),
        crowded=len(cards) > _FEW,
    )


def _group(links: Sequence[_Link], by_number: Mapping[int, FighterCard]) -> HoldGroup:
    holders = tuple(by_number[holder] for holder in dict.fromkeys(link.by for link in links))
    label = max(reversed(links), key=lambda link: link.label.reached).label
    if len(holders) > 1:
        label = label._replace(name=f"held by {len(holders)}")
    return HoldGroup(holders, label, by_number[links[0].on], "; ".join(link.text for link in links))


def _links(state: State) -> Iterator[_Link]:
    board, names, book = state.board, state.rules.names, state.rules.book
    for holder, victim, move, count, arm in board.holds:
        text, last = f"{names[holder]} holds {names[victim]}", book.rulings.hold_rounds
        if move:
            name = book.moves[move].name + (f", {arm} arm" if arm else "")
            yield _Link(
                holder, victim, HoldLabel("hold", name, count, last), f"{text}: {name}, {count} of {last}"
            )
        else:
            yield _Link(holder, victim, HoldLabel("hold", "holds"), text)
    for fighter, status in enumerate(board.fighters):
        if (partner := status.grappling) is None:
            continue
        one, other = names[fighter], names[partner]
        is_implied = status.has("pinned") or board.hold_by(fighter) or board.hold_by(partner)
        if board.fighters[partner].has("pinned"):
            yield _Link(fighter, partner, HoldLabel("pin", "pins"), f"{one} pins {other}")
        elif fighter < partner and not is_implied:
            yield _Link(
                fighter, partner, HoldLabel("grapple", "grappling"), f"{one} and {other} are grappling"
            )
