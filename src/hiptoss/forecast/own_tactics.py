"""This module runs tactics that users write in Python."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from hiptoss.analysis.odds import Odds
from hiptoss.analysis.tactics import Pick
from hiptoss.core.errors import AnswerError, JobError
from hiptoss.core.machine import Health, MoveChoice, Position, ReplyChoice
from hiptoss.core.text import quoted
from hiptoss.rules.machine import Rules
from hiptoss.table.advice import odds_queries
from hiptoss.table.display import views
from hiptoss.table.display.views import Question, Standing
from hiptoss.table.parser import answer_parser
from hiptoss.table.state import State

_MAX_KEPT = 100_000


class Situation:
    """This is what a tactic sees when one of its side has a move or a reply to pick."""

    def __init__(self, state: State, random: Random) -> None:
        self._state = state
        self.random = random
        """Draw from this, and one seed will give one result."""

    @property
    def question(self) -> Question:
        question = views.question(self._state)
        assert question
        return question

    @property
    def round(self) -> int:
        return self._state.round

    @property
    def fighters(self) -> dict[str, Standing]:
        state = self._state
        return {state.rules.names[fighter]: views.standing(state, fighter) for fighter in state.present}

    @property
    def targets(self) -> dict[str, tuple[str, ...]]:
        """Says for each legal move whom it may be aimed at."""
        question, names = self._state.question, self._state.rules.names
        options = question.options if isinstance(question, MoveChoice) else ()
        usual = {option.move: option for option in reversed(options)}
        return {
            option.move: tuple(names[target] for target in usual[option.move].targets) for option in options
        }

    @property
    def weapons(self) -> tuple[str, ...]:
        """Lists the weapons that he may name after `using`, if he has a choice."""
        return views.weapons(self._state)

    @property
    def actions(self) -> dict[str, tuple[str, ...]]:
        """Says for each special action that he may `use` whom it can reach."""
        return views.actions(self._state)

    def odds(
        self, move: str, target: str | None = None, *, allies: Iterable[str] = (), using: str | None = None
    ) -> dict[str, Odds]:
        return odds_queries.odds_of(
            self._state, odds_queries.action_named(self._state, move, target, allies, using=using)
        )


Tactic = Callable[[Situation], str]


class OwnTactic:
    """This shows a user's function the fight, and reads its answer as `play` would."""

    def __init__(self, rules: Rules, function: Tactic) -> None:
        self.rules = rules
        self.function = function
        self.name: str = getattr(function, "__name__", type(function).__name__)
        self._answers: dict[tuple[Position, str], Pick] = {}

    def __call__(self, position: Position, healths: Sequence[Health], round_: int, random: Random) -> Pick:
        state = State(self.rules, position, tuple(healths), round_)
        answer = self.function(Situation(state, random))
        if not isinstance(answer, str):
            raise JobError(
                f'the tactic {self.name} returned {quoted(repr(answer))}: return text, like "punch Bo"'
            )
        if len(self._answers) > _MAX_KEPT:
            self._answers.clear()
        if (position, answer) not in self._answers:
            try:
                self._answers[position, answer] = _legal(state, answer)
            except AnswerError as error:
                raise JobError(
                    f"the tactic {self.name} answered {quoted(answer)} in round {round_}: {error}"
                ) from None
        return self._answers[position, answer]


def _legal(state: State, answer: str) -> Pick:
    question = state.question
    if isinstance(question, MoveChoice):
        return state.legal(answer_parser.read_move(state, question, answer))
    assert isinstance(question, ReplyChoice)
    if not answer.strip():
        raise state.not_asked("an empty line")
    reply = answer_parser.read_reply(state, question, answer).reply
    state.replied(reply, [])
    return reply
