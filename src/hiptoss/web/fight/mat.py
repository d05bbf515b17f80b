"""The mat pictures who has hold of whom. The cards say the same in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hiptoss.table.state import State
from hiptoss.web.fight.model import FighterCard, HoldGroup, HoldLabel, Mat

_MAX_FREE = 8  # for those who are free, if nobody is tangled
_FEW = 4  # shown of a crowd, or of one victim's holders


class _Link(NamedTuple):
    """A link is one holder's hold, or a grapple, which is listed once for the pair."""

    by: int
    on: int
    label: HoldLabel
    text: str


def mat(state: State, cards: Sequence[FighterCard], me: int | None) -> Mat:
    by_number, links = {card.fighter: card for card in cards}, defaultdict[int, list[_Link]](list)
    for link in _links(state):
        links[link.on].append(link)
    linked = {*links, *(link.by for each in links.values() for link in each)}
    free, room = [card for card in cards if card.fighter not in linked], _FEW if links else _MAX_FREE
    if len(free) > room:
        free = [card for card in free if card.state != "out"]
    shown = free if len(free) <= room else _foremost(free, me)
    return Mat(
        groups=tuple(_group(links[victim], by_number) for victim in sorted(links)),
        free=tuple(sorted(shown, key=lambda card: card.side_number)),
        more=len(free) - len(shown),
        crowded=len(cards) > 3,
    )


def _foremost(free: Sequence[FighterCard], me: int | None) -> list[FighterCard]:
    """Picks from a crowd whoever is up, the viewer, one of each side, then the turn order."""
    firsts = {card.side: card for card in reversed(free)}
    ranked = sorted(free, key=lambda card: (not card.up, card.fighter != me, firsts[card.side] is not card))
    return ranked[:_FEW]


def _group(links: Sequence[_Link], by_number: dict[int, FighterCard]) -> HoldGroup:
    holders = [by_number[holder] for holder in dict.fromkeys(link.by for link in links)]
    label = max(reversed(links), key=lambda link: link.label.reached).label
    return HoldGroup(
        holders=tuple(holders[:_FEW]),
        more=len(holders[_FEW:]),
        label=label._replace(name=f"held by {len(holders)}") if len(holders) > 1 else label,
        victim=by_number[links[0].on],
        text="; ".join(link.text for link in links),
    )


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
            yield _Link(holder, victim, HoldLabel("pile", "holds"), text)
    for fighter, status in enumerate(board.fighters):
        if (partner := status.grappling) is None:
            continue
        one, other = names[fighter], names[partner]
        said = status.has("pinned") or board.hold_by(fighter) or board.hold_by(partner)  # these say as much
        if board.fighters[partner].has("pinned"):
            yield _Link(fighter, partner, HoldLabel("pin", "pins"), f"{one} pins {other}")
        elif fighter < partner and not said:
            yield _Link(
                fighter, partner, HoldLabel("grapple", "grappling"), f"{one} and {other} are grappling"
            )
