"""The builder takes rulings and house rules here. An uploaded file is only ever text: it names no other."""

from typing import NamedTuple

from starlette.datastructures import FormData

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.core.files import text_from_bytes
from hiptoss.core.limits import MAX_FILE_BYTES
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.sheets.house_rules import rules_from_text
from hiptoss.web.setup.drafts import Draft
from hiptoss.web.setup.forms import form_file, form_text


class HouseRulesError(HiptossError):
    """An uploaded file of house rules was refused."""

    def __init__(self, error: ScenarioError) -> None:
        super().__init__(str(error))
        self.source, self.mistakes = error.source, error.mistakes


class RulingField(NamedTuple):
    id: str
    gap: str
    value: str
    options: dict[str, str]  # each value, and its words
    number: str  # what a number means


def ruling_fields(draft: Draft) -> list[RulingField]:
    """List the rulings that bear on the rules, and any other that is set, so that it can be set back."""
    book = draft.rulebook
    applies = {"martial arts": book.has_replies, "piles": book.has_piles}
    return [
        RulingField(
            name,
            ruling.gap,
            str(book.rulings.written()[name]),
            {word: f"{word}: {means}" for word, means in ruling.words.items()}
            | {str(number): str(number) for number in ruling.numbers},
            ruling.number,
        )
        for name, ruling in RULINGS.items()
        if applies[ruling.about] or name in draft.top.get("rulings", {})
    ]


def read_rulings(form: FormData, draft: Draft) -> None:
    """Keep the rulings that differ from the rule set and the house rules."""
    usual, chosen = draft.house_rulebook.rulings.written(), dict(draft.top.get("rulings", {}))
    for name, ruling in RULINGS.items():
        values: dict[str, str | int] = {word: word for word in ruling.words}
        values |= {str(number): number for number in ruling.numbers}
        value = values.get(form_text(form, f"ruling.{name}"))
        if value == usual[name]:
            chosen.pop(name, None)
        elif value is not None:
            chosen[name] = value
    draft.top["rulings"] = chosen


def read_house_rules(form: FormData, draft: Draft) -> None:
    if not (file := form_file(form, "house_rules")):
        raise HiptossError("no file was picked. Pick house rules in TOML or JSON")
    data, name = file
    try:
        text = text_from_bytes(data, MAX_FILE_BYTES, name)
        resolved = rules_from_text(text, name)
    except ScenarioError as error:
        raise HouseRulesError(error) from None
    draft.top |= {"rules": resolved.base, "house_rules": resolved.changes}
