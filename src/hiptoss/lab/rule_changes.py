"""Changes to the rules are put in words here, and written as a house-rule file."""

import tomli_w

from hiptoss.rulebook import Rulebook, builtin
from hiptoss.rulebook.diff import RuleChange, changes_between
from hiptoss.rulebook.merge import difference
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.sheets import Scenario

_MAX_TOLD = 12
_KEYS = {"attack": "attack roll", "reflex": "Reflex roll", "specialized": "specialized Reflex roll"}


def changes_in_words(old: Rulebook, new: Rulebook) -> list[str]:
    """Return a sentence for each change, up to as many as anyone would read."""
    changes = changes_between(old, new)
    more = [f"There are {len(changes) - _MAX_TOLD} more changes."] * (len(changes) > _MAX_TOLD + 1)
    return [_in_words(change, old, new) for change in (changes[:_MAX_TOLD] if more else changes)] + more


def _in_words(change: RuleChange, old: Rulebook, new: Rulebook) -> str:
    (section, name, key, *_), was, now = [*change.place.split(".", 2), "", ""], change.was, change.now
    if section == "rulings":
        meaning = RULINGS[name].words.get(now, RULINGS[name].number)
        return f"The ruling {name} goes from {was} to {now}: {meaning}."
    if section not in ("moves", "counters", "blocks", "feats"):
        return f"In {change.place}: {change.description}."
    row, kind = (getattr(old, section) | getattr(new, section))[name], section.removesuffix("s")
    if not key:
        return f"The {kind} {row.name} is {'added' if was is None else 'removed'}."
    owner = f"The counter {row.name}" if kind == "counter" else row.name
    if type(was) is type(now) is int and key in ("attack", "damage", "roll", "reflex", "specialized"):
        return f"{owner}'s {_KEYS.get(key, key)} goes from {was:+} to {now:+}."
    return f"{owner}'s {key.replace('_', ' ')}: {change.description.replace(' -> ', ' becomes ')}."


def house_rule_file(scenario: Scenario) -> str:
    """Return the text of a file that holds all the scenario's rules: its house rules and rulings too."""
    return tomli_w.dumps({"extends": scenario.rules} | difference(builtin(scenario.rules), scenario.rulebook))
