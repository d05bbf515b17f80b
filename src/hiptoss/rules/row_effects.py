"""These are the rules for what house rules add to a move or a counter: effects, named needs and uses."""

from hiptoss.rulebook import Counter, Move
from hiptoss.rulebook.effects import RowEffect
from hiptoss.rulebook.vocabulary import NamedNeed
from hiptoss.rules import turns
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Context
from hiptoss.rules.effects import ApplyEffect
from hiptoss.rules.steps import Step, Steps


def effect_steps(row: Move | Counter, effects: tuple[RowEffect, ...], user: int, target: int) -> Steps:
    return tuple(
        [
            StartEffect(ApplyEffect(user, effect, (user if effect.on == "self" else target,), row.name))
            for effect in effects
        ]
    )


class StartEffect(Step, frozen=True):
    """An effect of a row is left out once its user or its target is out, or the fight is over."""

    effect: ApplyEffect

    def run(self, builder: BoardBuilder) -> Steps | None:
        parties = (self.effect.user, *self.effect.targets)
        return None if any(builder[each].out for each in parties) or turns.result(builder) else (self.effect,)


def is_met(context: Context, need: NamedNeed, actor: int, target: int) -> bool:
    board, fighter = context.board, target if need.of_target else actor
    if need.moves:
        return (board.fighters[fighter].last_move in need.moves) != need.negated
    return (need.subject in board.conditions(fighter)) != need.negated


def _use(name: str, row: Move | Counter) -> str:
    """Returns what stands for one use in `Status.used`. A move and a counter may have the same key."""
    return f"{type(row).__name__.lower()}:{name}"


def uses_left(context: Context, fighter: int, name: str, row: Move | Counter) -> int | None:
    """Returns None where there is no limit."""
    return row.uses and row.uses - context.board.fighters[fighter].used.count(_use(name, row))


def use_steps(fighter: int, name: str, row: Move | Counter) -> Steps:
    return (CountUse(fighter, _use(name, row)),) if row.uses else ()


def bookkeeping(context: Context, actor: int, name: str) -> Steps:
    """Returns the steps that count a move once it is over. Until then it has to stay legal."""
    book = context.book
    steps = use_steps(actor, name, book.moves[name])
    # A move that no need asks about is not remembered, so that it makes no new position.
    remembered = name if name in book.remembered_moves else ""
    if remembered != context.board.fighters[actor].last_move and not book.moves[name].free:
        steps += (RememberMove(actor, remembered),)
    return steps


class CountUse(Step, frozen=True):
    fighter: int
    use: str

    def run(self, builder: BoardBuilder) -> None:
        builder.set(self.fighter, used=tuple(sorted((*builder[self.fighter].used, self.use))))


class RememberMove(Step, frozen=True):
    fighter: int
    move: str

    def run(self, builder: BoardBuilder) -> None:
        builder.set(self.fighter, last_move=self.move)
