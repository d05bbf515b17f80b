"""Checks the keys of a sheet against each other, and says where on a sheet a mistake is."""

from collections.abc import Iterable

from hiptoss.core.errors import Mistake
from hiptoss.core.input_model import ParseResult
from hiptoss.core.limits import MAX_NAME_LENGTH
from hiptoss.core.text import quoted, slug
from hiptoss.rulebook.model import Rulebook

WOUNDS_WORDS = {"hp": "wounds", "max_hp": "max_wounds", "ac": "defense"}
_WOUNDS_ADVICE = {"hp": "Add them, like wounds = 12, beside vitality = 20", "ac": "Add it, like defense = 14"}


def place_on_sheet(mistakes: Iterable[Mistake], name: str | None, index: int | None = None) -> list[Mistake]:
    """Places each mistake on its fighter's sheet: by his name, or else by his number in the file."""
    number = "" if index is None else f" {index + 1}"
    who = f"fighter {quoted(name)}" if name else f"fighter{number}"
    return [
        mistake._replace(place=f"{who}, {mistake.key}" if mistake.key else who, fighter=index)
        for mistake in mistakes
    ]


def reword_for_rules(book: Rulebook | None, mistakes: Iterable[Mistake]) -> list[Mistake]:
    """A key that a sheet lacks is asked for as that game calls it. `key` stays, for a form to mark."""
    words = _WOUNDS_ADVICE if book and book.health == "vitality-and-wounds" else {}
    return [
        mistake._replace(
            place=mistake.place.removesuffix(mistake.key) + WOUNDS_WORDS[mistake.key], fix=words[mistake.key]
        )
        if mistake.key in words and mistake.cause == "it is missing"
        else mistake
        for mistake in mistakes
    ]


def check_keys(parsed: ParseResult) -> None:
    _check_hp_list(parsed)
    if not parsed.has("ac") and not parsed.has("descending_ac"):
        parsed.refuse("ac", "it is missing", "Add it, like ac = 14, or descending_ac if lower is better")
    _check_wounds(parsed)
    _check_vitality(parsed)
    _check_numbered_name(parsed)
    _check_weapons(parsed)


def _check_hp_list(parsed: ParseResult) -> None:
    """A list under `hp` becomes `hp_each`, so that `hp` is always one number."""
    values, key = parsed.values, "hp_each"
    if isinstance(values.get("hp"), tuple):
        listed = values.pop("hp")
        values["hp"] = listed[0]
        if not values.get("hp_each"):
            values["hp_each"], key = listed, "hp"
    elif values.get("hp_each") and not parsed.has("hp"):
        values["hp"] = values["hp_each"][0]
    if not parsed.has("hp") and "hp_each" not in parsed.unread:
        parsed.refuse("hp", "it is missing", "Add the hit points, like hp = 20")
    length, count = len(values.get("hp_each", ())), values.get("count", 1)
    if length not in (0, count) and "count" not in parsed.unread:
        del values["hp_each"]
        parsed.refuse(
            key,
            f"it lists the hit points of {length}, and count is {count}",
            f"Give one number for each fighter, or write count = {length}",
        )
    elif length == 1:
        values["hp"] = values.pop("hp_each")[0]


def _check_wounds(parsed: ParseResult) -> None:
    values = parsed.values
    if "hp" not in values or "max_hp" in parsed.unread:
        return
    lost = max(values.get("max_hp", values["hp"]) - values["hp"], 0)
    all_nonlethal = values.get("regeneration") and values.setdefault("nonlethal", lost) == lost
    nonlethal, before = 0 if all_nonlethal else values.get("nonlethal", 0), len(parsed.mistakes)
    for hp in values.get("hp_each") or [values["hp"]]:
        most = values.get("max_hp", hp)
        if most < 1:
            parsed.refuse(
                "hp", f"{hp} is too few", "Give 1 or more, or add max_hp if he starts the fight out"
            )
        elif hp > most:
            parsed.refuse("hp", f"{hp} is more than max_hp, which is {most}", "Lower hp or raise max_hp")
        elif nonlethal > most - hp:
            parsed.refuse(
                "nonlethal",
                f"{nonlethal} is more than the {most - hp} hit points that he has lost",
                "It is the part of the gap between max_hp and hp that was nonlethal",
            )
        if len(parsed.mistakes) > before:
            return


def _check_vitality(parsed: ParseResult) -> None:
    most = parsed.values.get("max_vitality")
    if most is not None and not parsed.has("vitality"):
        parsed.refuse("vitality", "it is missing", "Add how much he has now, or take max_vitality out")
    elif most is not None and parsed.values.get("vitality", 0) > most:
        parsed.refuse("vitality", f"it is more than max_vitality, which is {most}", "Lower it or raise that")


def _check_numbered_name(parsed: ParseResult) -> None:
    count = parsed.values.get("count", 1)
    if count > 1 and len(f"{parsed.values.get('name')} {count}") > MAX_NAME_LENGTH:
        parsed.refuse("name", "it is too long once numbered", f"The limit is {MAX_NAME_LENGTH} characters")


def _check_weapons(parsed: ParseResult) -> None:
    values = parsed.values
    weapon = values.get("weapon")
    if weapon and values.get("routine"):
        fix = "Keep one: a routine lists every attack. What he may use instead goes under weapons"
        parsed.refuse("routine", "he has both a weapon and a routine", fix)
    if isinstance(weapon, tuple):
        values["routine"] = values.pop("weapon") or values.get("routine", ())
    elif weapon and any(
        slug(other.name) == slug(weapon.name) and other != weapon for other in values.get("weapons", ())
    ):
        parsed.refuse("weapons", f"two are called {quoted(weapon.name)}", "Give each a name of its own")
