"""Matches the feats on a sheet with a rule set's, and checks their prerequisites."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from hiptoss.core.errors import ScenarioError, listed
from hiptoss.core.input_model import ParseResult
from hiptoss.core.text import nearest, quoted, slug
from hiptoss.core.values import input_error, suggestion
from hiptoss.rulebook import BUILTIN, Feat, Rulebook, builtin
from hiptoss.sheets.fighter import Fighter
from hiptoss.sheets.fighter_checks import place_on_sheet

_RESPELLED = {
    "specialisation": "specialization",
    "defence": "defense",
    "martial-arts": "martial-artist",
    "take-down": "tackle",
    "takedown": "tackle",
    "grappling": "grapple",
}
# How each prerequisite reads in a message, and the keys that its score may come from.
_SCORES = {
    "str": ("Str {}", {"str"}),
    "dex": ("Dex {}", {"dex"}),
    "con": ("Con {}", {"con"}),
    "base_attack": ("base attack {:+}", {"base_attack", "thac0"}),
    "reflex": ("Reflex {:+}", {"reflex", "dex"}),
    "concentration": ("Concentration {}", {"concentration"}),
}


class TakenFeat(NamedTuple):
    id: str
    feat: Feat
    choice: str | None  # the family or block type that it was taken for
    label: str


def feats_of(fighter: Fighter, rulebook: Rulebook) -> tuple[TakenFeat, ...]:
    """Returns the fighter's feats that work under this rule set."""
    parsed = ParseResult()
    taken = _taken(fighter, rulebook, parsed)
    if parsed.mistakes:
        raise ScenarioError(place_on_sheet(parsed.mistakes, fighter.name))
    return taken


def check_feats(fighter: Fighter, rulebook: Rulebook, parsed: ParseResult) -> tuple[TakenFeat, ...]:
    """Returns the feats that could be read, and adds their mistakes to the sheet's."""
    taken = _taken(fighter, rulebook, parsed)
    if fighter.waive_prerequisites or "waive_prerequisites" in parsed.unread:
        return taken
    for feat in {each.id: each.feat for each in taken}.values():
        if lacking := list(unmet(feat, fighter, rulebook, parsed.unread)):
            parsed.refuse(
                "feats",
                f"{feat.name} needs {listed(lacking)}",
                "Change the sheet, or add waive_prerequisites = true",
            )
    return taken


def idle_feats(fighter: Fighter, rulebook: Rulebook) -> tuple[str, ...]:
    """Returns the feats on the sheet that this rule set does not have."""
    return tuple(written for written in fighter.feats if not _named(written, rulebook))


def label_of(feat: Feat, choice: str | None) -> str:
    return f"{feat.name} ({choice})" if choice else feat.name


def _taken(fighter: Fighter, rulebook: Rulebook, parsed: ParseResult) -> tuple[TakenFeat, ...]:
    taken: dict[str, TakenFeat] = {}
    for written in fighter.feats:
        with parsed.at("feats"):
            for feat in _read(written, rulebook):
                if feat.label in taken:
                    raise input_error(f"{feat.label} is listed twice", "Keep one")
                taken[feat.label] = feat
    return tuple(taken.values())


def _read(written: str, rulebook: Rulebook) -> Iterator[TakenFeat]:
    """Yields a feat once for each choice, as in `Move Focus (kick, hold)`. It skips another rule set's."""
    named = _named(written, rulebook)
    if not named:
        return _refuse_unless_known(written, rulebook)
    feat_id, words = named
    feat = rulebook.feats[feat_id]
    choices = rulebook.feat_choices(feat)
    if not choices:
        yield TakenFeat(feat_id, feat, None, feat.name)
    elif not words:
        raise input_error(
            f"{feat.name} does not say what it is for",
            f'Add {listed(list(choices), "or")}, like "{feat.name} ({next(iter(choices))})"',
        )
    spellings = {
        _respelled(f"{each}{plural}"): choice
        for choice, name in choices.items()
        for each in (name, choice)
        for plural in ("es", "s", "")
    }
    while words:
        length = next((n for n in range(len(words), 0, -1) if "-".join(words[:n]) in spellings), 0)
        if not length:
            typed = " ".join(words)
            raise input_error(f"{feat.name} cannot be taken for {quoted(typed)}", suggestion(typed, choices))
        choice, words = spellings["-".join(words[:length])], words[length:]
        yield TakenFeat(feat_id, feat, choice, label_of(feat, choice))


@lru_cache(maxsize=1024)
def _respelled(written: str) -> str:
    spelled = slug(re.sub(r"[()\[\]:,;/&]|\band\b", " ", written, flags=re.IGNORECASE))
    for variant, usual in _RESPELLED.items():
        spelled = spelled.replace(variant, usual)
    return spelled


def _refuse_unless_known(written: str, rulebook: Rulebook) -> None:
    books = [rulebook, *map(builtin, BUILTIN)]
    if not any(_named(written, book) for book in books):
        names = {feat.name for book in books for feat in book.feats.values()}
        in_notes = f"To keep it on his card, move it to notes = [{quoted(written)}]"
        close = nearest(re.split(r"[(\[:]", written)[0], names)
        fix = f'Did you mean "{close}"? {in_notes}' if close else in_notes
        raise input_error(f"{quoted(written)} is not a feat that hiptoss knows", fix)


def _named(written: str, rulebook: Rulebook) -> tuple[str, list[str]] | None:
    """Returns the id of the feat that the text begins with, and the words that follow its name."""
    spelled = _respelled(written)
    for feat_id, feat in rulebook.feats.items():
        for name in (_respelled(feat_id), _respelled(feat.name)):
            if spelled == name:
                return feat_id, []
            if feat.per and spelled.startswith(f"{name}-"):
                return feat_id, spelled.removeprefix(f"{name}-").split("-")
    return None


def prerequisites(feat: Feat, rulebook: Rulebook) -> tuple[str, ...]:
    """Returns all that the feat needs, in words."""
    scores = (_SCORES[key][0].format(least) for key, least in feat.needs.scores.items())
    return (*(rulebook.feats[needed].name for needed in feat.needs.feats), *scores)


def unmet(feat: Feat, fighter: Fighter, rulebook: Rulebook, unread: Collection[str]) -> Iterator[str]:
    """Yields what the feat needs and the sheet lacks. Keys that could not be read are passed over."""
    if "feats" not in unread:  # the missing one may be the one that was misspelled
        has = {named[0] for written in fighter.feats if (named := _named(written, rulebook))}
        yield from (rulebook.feats[needed].name for needed in feat.needs.feats if needed not in has)
    for key, least in feat.needs.scores.items():
        wording, sources = _SCORES[key]
        score = _score(key, fighter, rulebook)
        if score < least and sources.isdisjoint(unread):
            yield f"{wording.format(least)} (the sheet has {score})"


def _score(key: str, fighter: Fighter, rulebook: Rulebook) -> int:
    if key == "base_attack":
        return fighter.attack_base
    if key == "reflex" and fighter.reflex is None:
        return rulebook.ability_modifier(fighter.dex)
    return int(getattr(fighter, key))
