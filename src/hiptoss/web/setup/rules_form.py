"""The builder takes rulings and house rules here. An uploaded file is only ever text: it names no other."""

from collections.abc import Mapping

from hiptoss.core.files import text_from_bytes
from hiptoss.core.limits import MAX_FILE_BYTES
from hiptoss.rulebook.rulings import RULINGS, Ruling
from hiptoss.sheets.house_rules import rules_from_text
from hiptoss.web.setup.drafts import Draft
from hiptoss.web.setup.text import rules_name


def shown_rulings(draft: Draft) -> dict[str, Ruling]:
    """Returns the rulings that bear on the rules, and any other that is set, so that it can be set back."""
    book, chosen = draft.rulebook, draft.rulings
    applies = book.subjects
    return {name: ruling for name, ruling in RULINGS.items() if applies[ruling.about] or name in chosen}


def read_rulings(changed: Mapping[str, str], draft: Draft) -> None:
    """Keeps the rulings that differ from the rule set and the house rules."""
    usual, chosen = draft.house_rulebook.rulings.written(), draft.top.setdefault("rulings", {})
    for name, ruling in RULINGS.items():
        values = {str(each): each for each in (*ruling.words, *ruling.numbers)}
        if (value := values.get(changed.get(f"ruling.{name}", ""))) is not None:
            draft.suggested.pop(name, None)
            chosen[name] = value
            if value == usual[name]:
                del chosen[name]


def read_house_rules(data: bytes, source: str, draft: Draft) -> list[str]:
    """Takes a house-rule file into the draft, and returns a sentence for each clashing setting."""
    resolved = rules_from_text(text_from_bytes(data, MAX_FILE_BYTES, source), source)
    former = draft.top["rules"]
    draft.top |= {"rules": resolved.base, "house_rules": resolved.changes}
    new, old = rules_name(resolved.base), rules_name(former)
    swap = f"They extend {new}, so the fight is now under those rules, and no longer under {old}."
    return [f"{swap} Pick {old} again to lay them over that."] * (resolved.base != former) + overrides(draft)


def overrides(draft: Draft) -> list[str]:
    """Returns a sentence for each ruling of the house rules that one of the fight's own overrides."""
    own = draft.top.get("rulings", {})
    return [
        f'{ruling_name(name)} is "{own[name]}" under Rulings, which overrides their "{value}".'
        for name, value in draft.top.get("house_rules", {}).get("rulings", {}).items()
        if own.get(name, value) != value
    ]


def ruling_name(name: str) -> str:
    return name.replace("-", " ").capitalize().replace(" ac", " AC")
