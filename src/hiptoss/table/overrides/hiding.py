"""These overrides hide and reveal fighters, who also give themselves away by acting."""

from collections import defaultdict

from msgspec.structs import replace

from hiptoss.core.errors import IllegalAnswerError
from hiptoss.core.events import Moved, Replied, Ruled
from hiptoss.core.machine import Log
from hiptoss.table import answers
from hiptoss.table.overrides.draft import FightDraft
from hiptoss.table.state import State


def hide_or_reveal(draft: FightDraft, override: answers.Hide | answers.Reveal) -> None:
    hiding, named = isinstance(override, answers.Hide), {*override.fighters}
    hidden = draft.state.hidden | named if hiding else draft.state.hidden - named
    for fighter in override.fighters:
        name = draft.name(fighter)
        if (fighter in draft.state.hidden) == hiding:
            raise IllegalAnswerError(f"{name} is hidden already" if hiding else f"{name} is not hidden")
        if hiding and draft.builder.board.at_grips_with(fighter):
            raise IllegalAnswerError(f"{name} is at grips with someone, and cannot hide: clear that first")
        draft.log.append(Ruled(override.kind, fighter))
    draft.state = replace(draft.state, hidden=hidden)


def with_actors_revealed(state: State, answer: answers.Answer, log: Log) -> State:
    """Reveals whoever is at grips with someone, or has acted on anyone but a hidden ally.

    `log` holds what the answer has led to. The reveals go at its front, so that the seats are told all of it.
    """
    if not state.hidden:
        return state
    board, sides = state.board, state.rules.sides
    acted_on: defaultdict[int, set[int]] = defaultdict(set)
    for hold in board.holds:
        acted_on[hold.holder].add(hold.victim)
        acted_on[hold.victim].add(hold.holder)
    for fighter in state.hidden:
        if (partner := board.fighters[fighter].grappling) is not None:
            acted_on[fighter].add(partner)
    for event in log:
        match event:
            case Moved(target=int(target)):
                for actor in (event.fighter, *event.allies):
                    acted_on[actor].update((target, *event.also))
            case Replied() if state.active is not None:
                acted_on[event.fighter].add(state.active)
            case Ruled("other", int(actor)) if isinstance(answer, answers.Other):
                if not any(isinstance(effect, answers.Hide) for effect in answer.effects):
                    acted_on[actor].update(*(effect.fighters for effect in answer.effects))
    revealed = [
        actor
        for actor in sorted(state.hidden & acted_on.keys())
        if any(other not in state.hidden or sides[other] != sides[actor] for other in acted_on[actor])
    ]
    log[:0] = [Ruled("reveal", fighter) for fighter in revealed]
    return replace(state, hidden=state.hidden.difference(revealed)) if revealed else state
