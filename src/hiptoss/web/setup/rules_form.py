"""The builder takes rulings and house rules here. An uploaded file is only ever text: it names no other."""

from starlette.datastructures import FormData

from hiptoss.core.errors import HiptossError
from hiptoss.core.files import text_from_bytes
from hiptoss.core.limits import MAX_FILE_BYTES
from hiptoss.rulebook.rulings import RULINGS, Ruling
from hiptoss.sheets.house_rules import rules_from_text
from hiptoss.web.setup.drafts import Draft
from hiptoss.web.setup.forms import form_file, form_text


def shown_rulings(draft: Draft) -> dict[str, Ruling]:
    """Return the rulings that bear on the rules, and any other that is set, so that it can be set back."""
    book, chosen = draft.rulebook, draft.top.get("rulings", {})
    applies = book.subjects
    return {name: ruling for name, ruling in RULINGS.items() if applies[ruling.about] or name in chosen}


def read_rulings(form: FormData, draft: Draft) -> None:
    """Keep the rulings that differ from the rule set and the house rules."""
    usual, chosen = draft.house_rulebook.rulings.written(), dict(draft.top.get("rulings", {}))
    for name, ruling in RULINGS.items():
        values = {str(each): each for each in (*ruling.words, *ruling.numbers)}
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
    resolved = rules_from_text(text_from_bytes(data, MAX_FILE_BYTES, name), name)
    draft.top |= {"rules": resolved.base, "house_rules": resolved.changes}
