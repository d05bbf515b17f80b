"""Writes a sheet's values as text, for a spreadsheet's cells and a form's fields."""

from hiptoss.sheets.fighter import Fighter
from hiptoss.sheets.weapon import routine_text, weapon_text


def sheet_texts(sheet: Fighter) -> dict[str, str]:
    """Returns each key of `to_dict` as text for a cell or a field, which `from_dict` reads back."""
    texts = {key: _as_text(value) for key, value in sheet.to_dict().items()}
    own_forms = {
        "weapon": weapon_text(sheet.weapon) if sheet.weapon else "",
        "weapons": ", ".join(map(weapon_text, sheet.weapons)),
        "routine": routine_text(sheet.routine),
        "modifiers": ", ".join(modifier.to_text() for modifier in sheet.modifiers),
        "actions": "; ".join(action.to_text() for action in sheet.actions),
        "notes": "\n".join(sheet.notes),
    }
    return {key: own_forms.get(key, usual) for key, usual in texts.items()}


def _as_text(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case list():
            return ", ".join(map(_as_text, value))
        case dict():
            return ", ".join(f"{word} {number}" for word, number in value.items())
    return str(value)
