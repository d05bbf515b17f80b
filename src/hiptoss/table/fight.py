"""This is a fight for Python programs, which name the fighters and give answers as they would be typed."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

from hiptoss.analysis.odds import Odds
from hiptoss.core.events import Event
from hiptoss.core.machine import FightOver
from hiptoss.core.text import folded
from hiptoss.sheets import Scenario
from hiptoss.table.advice import odds_queries
from hiptoss.table.advice.advisor import awaited
from hiptoss.table.advice.hints import Hint, hints
from hiptoss.table.display import narration, views
from hiptoss.table.display.views import Question, Standing
from hiptoss.table.loading import load_scenario
from hiptoss.table.parser import commands
from hiptoss.table.referee import Referee
from hiptoss.table.state import State

ScenarioLike = Scenario | str | PathLike[str]
Auto = str | Iterable[str] | Mapping[str, str]


class Fight:
    """Plays a fight. An answer that is refused raises an `AnswerError` and changes nothing."""

    def __init__(
        self,
        scenario: ScenarioLike,
        *,
        seed: int | None = None,
        dice: Literal["rolled", "typed"] = "rolled",
        auto: Auto = (),
        save: str | PathLike[str] | None = None,
    ) -> None:
        """Begins a scenario, a scenario file or a bundled example.

        `auto` names the sides that the program plays, or maps each to its tactic. With `save`, every
        answer is written to that new journal.
        """
        path = None if save is None else Path(save)
        self._referee = Referee.begin(
            as_scenario(scenario), seed=seed, dice=dice, auto=_tactics(auto), save=path
        )

    @classmethod
    def resume(
        cls,
        journal: str | PathLike[str],
        *,
        dice: Literal["rolled", "typed"] | None = None,
        auto: Auto | None = None,
    ) -> Self:
        """Goes on with a saved fight. `dice` and `auto` stay as they were unless given."""
        fight = cls.__new__(cls)
        fight._referee = Referee.resume(
            Path(journal), dice=dice, auto=None if auto is None else _tactics(auto)
        )
        return fight

    @property
    def question(self) -> Question | None:
        """This is what is asked next, or None once the fight is over."""
        return views.question(self._referee.state)

    @property
    def round(self) -> int:
        return self._referee.state.round

    @property
    def active(self) -> str | None:
        """This names whose turn it is. It is None during initiative and after the end."""
        state = self._referee.state
        return None if state.active is None else state.rules.names[state.active]

    @property
    def winner(self) -> str | None:
        """This names the side that has won, if one has."""
        over = self._referee.state.question
        return over.winner if isinstance(over, FightOver) else None

    @property
    def fighters(self) -> dict[str, Standing]:
        state = self._referee.state
        return {state.rules.names[fighter]: views.standing(state, fighter) for fighter in state.present}

    @property
    def weapons(self) -> tuple[str, ...]:
        """These are the weapons that the pending move may name after `using`, if there is a choice."""
        return views.weapons(self._referee.state)

    @property
    def actions(self) -> dict[str, tuple[str, ...]]:
        """These are the special actions that the pending move may `use`, each with whom it can reach."""
        return views.actions(self._referee.state)

    @property
    def warnings(self) -> tuple[str, ...]:
        """These concern the scenario, its stat blocks, and anything that was mended in the journal."""
        return (*self._referee.header.scenario.warnings, *self._referee.notices)

    def answer(self, answer: str | int) -> list[str]:
        """Takes any answer or override that `hiptoss play` does. Returns the new lines of the log."""
        text = str(answer)
        if folded(text) == "undo":
            self.undo()
            return []
        if folded(text) == "redo":
            return self.redo()
        warnings: list[str] = []
        happened = self._referee.answer(commands.read(self._referee.state, text, warn=warnings.append))
        self._referee.notices += warnings
        return self._lines(happened)

    def undo(self) -> None:
        """Takes back the last answer that was given, and all that followed from it."""
        self._referee.undo()

    def redo(self) -> list[str]:
        return self._lines(self._referee.redo())

    def odds(
        self, move: str, target: str | None = None, *, allies: Iterable[str] = (), using: str | None = None
    ) -> dict[str, Odds]:
        """Returns the exact odds of a move by whoever is up, for each reply that the target could pick."""
        state = self._referee.state
        return odds_queries.odds_of(
            state, odds_queries.action_named(state, move, target, allies, using=using)
        )

    def hint(self) -> list[Hint]:
        """Ranks the answers to the pending move or reply, best first. The first call in a duel solves it."""
        state = self._referee.state
        return hints(state, awaited(self._referee.advisor.ask(state)))

    def log(self) -> list[str]:
        """Returns all that has happened, a sentence a line."""
        return self._lines(self._referee.events())

    def to_dict(self) -> dict[str, Any]:
        """Returns where the fight stands, as `hiptoss play --json` prints it."""
        return views.summary(self._referee.state)

    def to_scenario(self) -> Scenario:
        """Returns the fighters with their wounds, as a new scenario."""
        return views.as_scenario(self._referee.state, self._referee.header.scenario)

    def save(self, journal: str | PathLike[str]) -> None:
        """Writes the fight so far to a new journal, and every later answer too."""
        self._referee.save_as(Path(journal))

    def close(self) -> None:
        """Frees the journal for another program, and stops any solving."""
        self._referee.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        fighters = ", ".join(f"{name} {each.hp} hp" for name, each in self.fighters.items())
        return f"<Fight, round {self.round}: {fighters}>"

    def _lines(self, happened: Iterable[Event]) -> list[str]:
        return [line.text for line in narration.narrate(happened, self._referee.state.rules)]


def odds(
    scenario: ScenarioLike,
    actor: str,
    move: str,
    target: str | None = None,
    *,
    attack: int = 1,
    allies: Iterable[str] = (),
    using: str | None = None,
) -> dict[str, Odds]:
    """Returns the exact odds of one move from a scenario's `[start]`, for each of the target's replies."""
    state = odds_queries.start_state(as_scenario(scenario), actor, attack)
    return odds_queries.odds_of(state, odds_queries.action_named(state, move, target, allies, using=using))


def state_of(fight: Fight) -> State:
    """Returns a fight's state. It is no property, because that would be public."""
    return fight._referee.state


def as_scenario(scenario: ScenarioLike) -> Scenario:
    return scenario if isinstance(scenario, Scenario) else load_scenario(scenario)


def _tactics(auto: Auto) -> Mapping[str, str]:
    if isinstance(auto, Mapping):
        return auto
    return dict.fromkeys([auto] if isinstance(auto, str) else auto, "basic")
