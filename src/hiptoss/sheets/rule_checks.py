"""Checks a sheet against a rule set: what it cannot play is a mistake, and what it ignores a warning."""

from collections.abc import Iterator

from hiptoss.core.errors import ScenarioError, listed
from hiptoss.core.input_model import ParseResult
from hiptoss.core.text import nearest, quoted
from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.effects import Effect
from hiptoss.rulebook.kinds import known_word
from hiptoss.rulebook.validation import unplayable
from hiptoss.sheets.feats import TakenFeat, check_feats, idle_feats
from hiptoss.sheets.fighter import Fighter, all_attacks, iterative_bases
from hiptoss.sheets.fighter_checks import place_on_sheet
from hiptoss.sheets.weapon import Weapon

# People may expect these to work, but only moves bring them about, and no immunity stops a move.
_UNSTOPPABLE = {
    "prone",
    "trip",
    "tripping",
    "grab",
    "grapple",
    "grappled",
    "grappling",
    "held",
    "pin",
    "pinned",
}


def check_fighter(fighter: Fighter, rulebook: Rulebook) -> list[str]:
    """Returns the warnings about a sheet under a rule set. Its mistakes are a `ScenarioError`."""
    parsed = ParseResult()
    taken = check_sheet(fighter, rulebook, parsed)
    if parsed.mistakes:
        raise ScenarioError(place_on_sheet(parsed.mistakes, fighter.name))
    warnings = []
    if idle := [*idle_feats(fighter, rulebook), *_idle_keys(fighter, rulebook)]:
        verb = "does" if len(idle) == 1 else "do"
        warnings.append(f"{fighter.name}: {listed(idle)} {verb} nothing under the {rulebook.name} rules")
    if fighter.vitality is None and rulebook.health == "vitality-and-wounds":
        warnings.append(f"{fighter.name} has no vitality, so all {fighter.hp} of his hit points are wounds")
    elif fighter.vitality and rulebook.health != "vitality-and-wounds":
        warnings.append(f"{fighter.name}: vitality and wounds are one pool under the {rulebook.name} rules")
    if idle_attacks := attacks_fault(fighter, rulebook):
        warnings.append(f"{fighter.name}: {idle_attacks}")
    return warnings + [
        f"{fighter.name}: {one.label} and {other.label} are from rival feat trees; the rules advise only one"
        for one in taken
        for other in taken
        if other.id in one.feat.clashes
    ]


def attacks_fault(fighter: Fighter, rulebook: Rulebook) -> str | None:
    """Says why `attacks` does nothing, if it asks for more than he has: it can only take some away."""
    has = len(fighter.routine) or (len(iterative_bases(fighter.attack_base)) if rulebook.host == "d20" else 1)
    if (fighter.attacks or 0) <= has:
        return None
    return (
        f"attacks = {fighter.attacks} does nothing, as it is only a limit and he has {has}. "
        f'For more, give him a routine, like routine = "{fighter.attacks} sword 1d8"'
    )


def check_sheet(fighter: Fighter, rulebook: Rulebook, parsed: ParseResult) -> tuple[TakenFeat, ...]:
    """Adds to `parsed` the mistakes that only a rule set shows, and returns the feats that could be read."""
    taken = check_feats(fighter, rulebook, parsed)
    for key, weapon in _placed_attacks(fighter):
        if weapon.on_hit:
            check_effect(weapon.on_hit, rulebook, parsed, f"{key}.on_hit")
    for number, action in enumerate(fighter.actions, 1):
        check_effect(action, rulebook, parsed, f"actions.{number}")
    given = rulebook.given_conditions
    for word in fighter.immune:
        if word not in given and not known_word(word) and (close := nearest(word, given, strictly=True)):
            parsed.refuse("immune", f"there is no condition {quoted(word)}", f'Did you mean "{close}"?')
    return taken


def check_effect(effect: Effect, rulebook: Rulebook, parsed: ParseResult, key: str) -> None:
    """Adds to `parsed`, under `key`, whatever the rule set could not play of an effect."""
    for inner, cause, fix in unplayable(rulebook, effect):
        parsed.refuse(f"{key}.{inner}", cause, fix)


def _placed_attacks(fighter: Fighter) -> Iterator[tuple[str, Weapon]]:
    if fighter.weapon:
        yield "weapon", fighter.weapon
    for key, weapons in (("routine", dict.fromkeys(fighter.routine)), ("weapons", fighter.weapons)):
        yield from ((f"{key}.{number}", weapon) for number, weapon in enumerate(weapons, 1))


def _idle_keys(fighter: Fighter, rulebook: Rulebook) -> Iterator[str]:
    """Yields the keys that the host ignores. A sheet with the saves of both hosts is meant for both."""
    d20_saves = [key for key in ("fortitude", "will") if getattr(fighter, key) is not None]
    if rulebook.host == "d20":
        if fighter.saves and not d20_saves:
            yield "saves"
    else:
        if not fighter.saves:
            yield from d20_saves
        attacks = all_attacks(fighter)
        yield from (key for key in ("grab", "trip") if any(getattr(each, key) for each in attacks))
        yield from (key for key in ("constrict", "sneak") if getattr(fighter, key))
    for word in fighter.immune:
        if word in _UNSTOPPABLE and word not in rulebook.given_conditions:
            yield f"immunity to {word}"
