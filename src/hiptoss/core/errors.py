"""Defines the errors for bad input. Each message gives the cause and the fix."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class HiptossError(Exception):
    """The input was bad. The command line prints the message and exits with status 2."""


class DiceError(HiptossError, ValueError):
    """The text is not dice, or the dice are past the limits."""


class Mistake(NamedTuple):
    """A mistake is one thing wrong in a file: where, why, and what to do about it."""

    place: str
    cause: str
    fix: str = ""
    fighter: int | None = None  # which [[fighters]] table, from 0, so that a form can mark the field
    key: str = ""

    def __str__(self) -> str:
        text = f"{self.place}: {self.cause}" if self.place else self.cause
        return f"{text}. {self.fix}" if self.fix else text


class ScenarioError(HiptossError):
    """A scenario or a sheet has mistakes, which are all reported together."""

    def __init__(self, mistakes: Iterable[Mistake], source: str = "") -> None:
        self.mistakes = tuple(mistakes)
        self.source = source
        super().__init__(self.mistakes, source)

    def __str__(self) -> str:
        where = f"{self.source}: " if self.source else ""
        if len(self.mistakes) == 1:
            return f"{where}{self.mistakes[0]}"
        return "\n  - ".join([f"{where}{len(self.mistakes)} mistakes", *map(str, self.mistakes)])


class AnswerError(HiptossError):
    """An answer was refused, and the fight is as it was."""


class UnknownAnswerError(AnswerError):
    """The answer names nothing that the fight knows."""


class IllegalAnswerError(AnswerError):
    """The answer was understood, and the rules do not allow it now."""


class AmbiguousAnswerError(AnswerError):
    """The answer could mean any of `candidates`."""

    def __init__(self, typed: str, candidates: Sequence[str]) -> None:
        self.typed = typed
        self.candidates = tuple(candidates)
        super().__init__(typed, self.candidates)

    def __str__(self) -> str:
        return f'"{self.typed}" could be {listed(self.candidates, "or")}: say which'


class TargetNeededError(AmbiguousAnswerError):
    """The move is legal against each of `candidates`, and none was named."""

    def __str__(self) -> str:
        return f"{self.typed} needs a target: {listed(self.candidates, 'or')}"


class TooLargeError(HiptossError):
    """A job is past what can be worked out exactly, or held in memory."""


class JobError(HiptossError):
    """A question about a fight cannot be put that way, or its worker failed."""


class JournalError(HiptossError):
    """A journal cannot be created, opened or written."""


def listed(words: Sequence[str], joint: str = "and") -> str:
    """Joins words as in `a, b and c`."""
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)
