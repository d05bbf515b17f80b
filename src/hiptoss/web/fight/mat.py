"""The picture of who has hold of whom. The cards say the same in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hiptoss.table.state import State
from hiptoss.web.fight.model import Card, Figure, Grip, Mat, Tangle

_ROOM = 8  # for those who are free, if nobody is tangled
_FEW = 4  # shown of a crowd, or of one victim's holders


class _Tie(NamedTuple):
    """A grapple, listed once for the pair, or one holder's hold."""

    by: int
    on: int
    grip: Grip
    text: str


def mat(state: State, cards: Sequence[Card], me: int | None) -> Mat:
    figures, ties = {card.fighter: _figure(card) for card in cards}, defaultdict[int, list[_Tie]](list)
    for tie in _ties(state):
        ties[tie.on].append(tie)
    tied = {*ties, *(tie.by for each in ties.values() for tie in each)}
    free, room = [card for card in cards if card.fighter not in tied], _FEW if ties else _ROOM
    if len(free) > room:
        free = [card for card in free if not card.out]
    shown = free if len(free) <= room else _foremost(free, me)
    return Mat(
        tangles=tuple(_tangle(ties[victim], figures) for victim in sorted(ties)),
        free=tuple(figures[card.fighter] for card in sorted(shown, key=lambda card: card.side_number)),
        more=len(free) - len(shown),
        crowded=len(cards) > 3,
    )


def _foremost(free: Sequence[Card], me: int | None) -> list[Card]:
    """In a crowd: whoever is up, the viewer, one of each side, then the turn order."""
    firsts = {card.side: card for card in reversed(free)}
    ranked = sorted(free, key=lambda card: (not card.up, card.fighter != me, firsts[card.side] is not card))
    return ranked[:_FEW]


def _figure(card: Card) -> Figure:
    lying = next((each for each in ("asleep", "prone") if each in card.conditions), "")
    how = "out" if card.out else lying or (f"{card.points.hp} hp" if card.points else card.state)
    return Figure(card.name, card.side_number, how, card.up, card.out or "prone" in card.conditions, card.out)


def _tangle(ties: Sequence[_Tie], figures: dict[int, Figure]) -> Tangle:
    holders = [figures[holder] for holder in dict.fromkeys(tie.by for tie in ties)]
    grip = max(reversed(ties), key=lambda tie: tie.grip.reached).grip
    return Tangle(
        holders=tuple(holders[:_FEW]),
        more=len(holders[_FEW:]),
        grip=grip._replace(name=f"held by {len(holders)}") if len(holders) > 1 else grip,
        victim=figures[ties[0].on],
        text="; ".join(tie.text for tie in ties),
    )


def _ties(state: State) -> Iterator[_Tie]:
    board, names, book = state.board, state.rules.names, state.rules.book
    for holder, victim, move, count, arm in board.holds:
        text, last = f"{names[holder]} holds {names[victim]}", book.rulings.hold_rounds
        if move:
            name = book.moves[move].name + (f", {arm} arm" if arm else "")
            yield _Tie(holder, victim, Grip("hold", name, count, last), f"{text}: {name}, {count} of {last}")
        else:
            yield _Tie(holder, victim, Grip("pile", "holds"), text)
    for fighter, status in enumerate(board.fighters):
        if (partner := status.grappling) is None:
            continue
        one, other = names[fighter], names[partner]
        said = status.pinned or board.hold_by(fighter) or board.hold_by(partner)  # these say as much
        if board.fighters[partner].pinned:
            yield _Tie(fighter, partner, Grip("pin", "pins"), f"{one} pins {other}")
        elif fighter < partner and not said:
            yield _Tie(fighter, partner, Grip("grapple", "grappling"), f"{one} and {other} are grappling")
