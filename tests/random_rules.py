"""Random house rules: rows drawn blindly from the whole vocabulary, and kept if they are accepted."""

from contextlib import suppress
from typing import get_args

from hiptoss import ScenarioError
from hiptoss.rulebook import builtin
from hiptoss.rulebook.merge import merged
from hiptoss.rulebook.vocabulary import BonusKind, Height, MoveEffect, Need, Procedure

EFFECTS, NEEDS = get_args(MoveEffect), get_args(Need)
CONDITIONS = ("prone", "shaken", "entangled", "stunned", "paralyzed")
SUBJECTS = (*CONDITIONS, "grappling", "after-attack", "after-odd")


def random_house_rules(random, rules, moves=4, counters=2):
    """New moves that anyone may make, counters, a family of its own, and the feat Knack."""
    book = builtin(rules)
    odd = {
        "despite": _some(random, ("held", "pinned"), 2),
        "hurt_arm": random.choice(("never", "right", "either", "both")),
        "block": random.choice([*book.blocks, ""]),
    }
    knack = {
        "name": "Knack",
        "replies": random.random() < 0.5,
        "bonuses": [{"to": random.choice(get_args(BonusKind)), "amount": random.randint(-2, 2)}],
    }
    changes = {
        "families": {"odd": {key: value for key, value in odd.items() if value}},
        "feats": {"knack": knack},
    }
    families = [*book.families, "odd", "odd", "odd"]
    for letter in "abcdef"[:moves]:
        changes = _with_row(random, book, changes, "moves", f"new-{letter}", _move, families)
    for letter in "abcdef"[: counters * (book.host == "d20")]:
        changes = _with_row(random, book, changes, "counters", f"anti-{letter}", _counter, families)
    return changes


def _with_row(random, book, changes, section, name, draw, families):
    holds = [key for key, move in book.moves.items() if "hold" in move.effects]
    holds += [key for key, move in changes.get("moves", {}).items() if "hold" in move["effects"]]
    while True:
        row = {
            "name": name.title(),
            "family": random.choice(families),
            "height": random.choice(get_args(Height)),
            "damage": random.randint(-2, 3),
            "effects": random.sample(EFFECTS, random.choice((1, 1, 2))),
            "sleep": random.choice(("1d2", "1d2-1", "1")),
            "prone_until": random.choice(("next-turn", "next-action")),
        }
        row = draw(random, row, holds)
        trial = changes | {section: changes.get(section, {}) | {name: row}}
        try:
            merged(book, trial)
        except ScenarioError:
            continue
        break
    # These keys are drawn one by one, or few rows that have any would be accepted.
    for key, value in _own_keys(random, row):
        richer = trial | {section: trial[section] | {name: trial[section][name] | {key: value}}}
        with suppress(ScenarioError):
            merged(book, richer)
            trial = richer
    return trial


def _own_keys(random, row):
    need = random.choice(("", "target-")) + random.choice(("", "not-", "not-")) + random.choice(SUBJECTS)
    keys = {
        "dice": random.choice(("1d2", "1d3-1", 2)),
        "threat": random.randint(17, 20),
        "uses": random.randint(1, 2),
        "needs": [*row.get("needs", ()), need],
        **{key: _effect(random) for key in ("on_hit", "on_miss", "on_finish")},
    }
    return random.sample(list(keys.items()), random.randint(0, 3))


def _effect(random):
    condition = random.choice(CONDITIONS)
    lasting = {"condition": condition} | (
        {} if condition == "prone" else {"rounds": random.choice((1, "1d2"))}
    )
    others = {"damage": "1d2"}, {"clears": "shaken"}, {"ending": "fall"}, {"modifiers": "-1 ac", "rounds": 1}
    save = random.choice(({}, {"save": "will", "dc": 11}))
    return random.choice((lasting, lasting, *others)) | save | random.choice(({}, {"on": "self"}))


def _move(random, row, _):
    # What the effects are known to need, or nearly every draw of them would be refused.
    implied = {
        "hold": ["grapple"],
        "pin": ["grapple"],
        "grapple": ["no-grapple", "target-awake"],
        "pile-on": ["target-unclaimed"],
        "let-go": ["holding"],
        "escape": _some(random, ["held"], 1),
    }
    deals = random.choice(("unarmed", "weapon", "flat", "nothing", "nothing"))
    needs = [need for effect in row["effects"] for need in implied.get(effect, ())]
    return row | {
        "procedure": random.choice((*get_args(Procedure), "attack")),
        "needs": [*needs, *["weapon"] * (deals == "weapon"), *_some(random, NEEDS, 1)],
        "deals": deals,
        "attack": random.randint(-2, 4),
        "provokes": random.random() < 0.3,
        "free": row["effects"] == ["let-go"] and random.random() < 0.5,
        "finish": _some(random, ("prone", "sleep", "hurt-arm", "step", "end-turn"), 2)
        * ("hold" in row["effects"]),
        "feat": "anyone",
    }


def _counter(random, row, holds):
    if random.random() < 0.3:
        del row["damage"]
    return row | {"roll": random.randint(-2, 6)} | ({"hold": random.choice(holds)} if holds else {})


def _some(random, words, most):
    return random.sample(words, random.randint(0, most))
