"""Random scenarios and random play: plain functions of a `Random`, and Hypothesis strategies over them."""

from random import Random

from hypothesis import strategies as st

from hiptoss import Scenario
from hiptoss.core.machine import MoveChoice, ReplyChoice
from hiptoss.rulebook import builtin
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.rules.game_master import conditions_of

CONDITIONS = conditions_of(builtin("d20"))
RULE_SETS = ("d20", "martial-arts", "group-grapple")
FURTHER_RULE_SETS = ("martial-arts-starwars", "combined", "judo")
SIZES = ("tiny", "small", "medium", "medium", "medium", "large", "huge")
FAMILIES = ("punch", "kick", "throw", "tackle", "hold")
BLOCKS = ("punch", "kick", "grapple")
NAMES = ("Ann", "Anna", "Guard", "Guard 1", "Guard 10", "Åsa O'Mal")

ABILITIES = {
    "dr": "3/silver",
    "resist": "fire 4",
    "immune": "stunned, poison, nonlethal",
    "regeneration": "3/fire",
    "fast_healing": 2,
    "dead_at": 0,
    "sneak": "2d6",
    "constrict": "1d3+1",
    "rope": True,
    "morale": 7,
    "notes": ["Hates goats"],
    "weapons": [
        {"name": "bow", "damage": "1d6", "ranged": True, "extra": "1d4 fire"},
        {"name": "hook", "damage": "1d4", "grab": True, "grab_size": "huge"},
        {"name": "fang", "damage": "1d4", "trip": True, "on_hit": "paralyzed for 1d4, fortitude 12"},
    ],
    "actions": "Blast: 2d6 fire, reflex 13 half, 3 targets, 2 uses; Lay on Hands: heal 1d8; "
    "Rage: +2 attack, -2 ac for 2, free, on self",
}


def random_feats(random, rules):
    if rules == "group-grapple":
        return []
    if rules == "d20" or random.random() < 0.25:
        return random.sample(["Improved Unarmed Strike", "Improved Grapple"], random.randint(0, 2))
    further = [
        "Calm",
        "Weapon Defense",
        *(
            f"{feat} ({random.choice(FAMILIES)})"
            for feat in ("Move Focus", "Move Specialization", "Counter Focus")
        ),
        *(f"{feat} ({random.choice(BLOCKS)})" for feat in ("Block Focus", "Block Specialization")),
    ]
    return ["Martial Artist", *random.sample(further, random.randint(0, 4))]


def random_fighter(random, rules, name, side, most_hp=40):
    sheet = {
        "name": name,
        "side": side,
        "hp": random.randint(1, most_hp),
        "ac": random.randint(8, 18),
        "level": random.randint(1, 6),
        "size": random.choice(SIZES),
        "base_attack": random.choice((0, 1, 3, 6, 11)),
        "str": random.randint(5, 18),
        "dex": random.randint(6, 18),
        "lethal": random.random() < 0.2,
        "feats": random_feats(random, rules),
        "waive_prerequisites": True,
    }
    if rules == "martial-arts-starwars":
        sheet["vitality"] = random.randint(0, most_hp)
    arms = random.random()
    if arms < 0.3:
        sheet["weapon"] = random.choice(("sword 1d8+1 19-20/x2", "dagger 1d4 light", "axe 2d4 x3"))
    elif arms < 0.45:
        sheet["routine"] = [{"name": "claw", "damage": "1d3", "count": 2}, {"name": "bite", "damage": "1d6"}]
    return sheet


def random_duel(random, rules, most_hp=20):
    """Ana against Bo, each his own side."""
    fighters = [random_fighter(random, rules, name, name, most_hp) for name in ("Ana", "Bo")]
    return _scenario(random, rules, fighters)


def random_brawl(random, rules):
    """Two to six fighters on two or three sides, with names that are parts of one another."""
    names = random.sample(NAMES, random.randint(2, len(NAMES)))
    sides = ["Red", "Blue", *random.choices(("Red", "Blue", "Green"), k=len(names) - 2)]
    return _scenario(
        random, rules, [random_fighter(random, rules, *each) for each in zip(names, sides, strict=True)]
    )


def random_encounter(random, rules):
    """A brawl in which each fighter has a few of the abilities of monsters and spell casters."""
    written = random_brawl(random, rules).to_dict()
    for sheet in written["fighters"]:
        sheet |= dict(random.sample(sorted(ABILITIES.items()), random.randint(1, 5)))
    return Scenario.from_dict(written)


def _scenario(random, rules, fighters):
    """The first two fighters are enemies, and may start at grips."""
    names = [fighter["name"] for fighter in fighters]
    start = {}
    if random.random() < 0.4:
        start["order"] = random.sample(names, len(names))
    if random.random() < 0.4:
        start |= {"held": {names[0]: [names[1]]}} if rules == "group-grapple" else {"grappling": [names[:2]]}
    return Scenario(rules=rules, fighters=fighters, start=start)


def under_random_rulings(random, scenario):
    """About half of them switched. Where feats name single moves, those that name a family go."""
    rulings = {
        name: random.choice([*ruling.words, *(number for number in ruling.numbers if abs(number) < 5)])
        for name, ruling in RULINGS.items()
        if random.random() < 0.7
    }
    written = scenario.to_dict() | {"rulings": rulings}
    for sheet in written["fighters"] if rulings.get("feat-types") == "move" else ():
        sheet["feats"] = [feat for feat in sheet.get("feats", ()) if not feat.startswith(("Move", "Counter"))]
    return Scenario.from_dict(written)


def random_answer(random, state):
    """A legal answer to the pending question, as it would be typed."""
    question, names = state.question, state.rules.names
    if isinstance(question, ReplyChoice):
        return random.choice(question.options).reply
    if not isinstance(question, MoveChoice):
        return random.choice(("roll", " ".join(map(str, question.dice.roll(random)))))
    option = random.choice(question.options)
    if state.rules.book.moves[option.move].procedure == "action":
        targets = random.sample(
            option.targets, random.randint(1, min(option.max_targets, len(option.targets)))
        )
        return f"{option.move} {option.using} on {', '.join(names[target] for target in targets)}"
    words = [option.move]
    if option.targets:
        words.append(names[random.choice(option.targets)])
    if option.arms:
        words.append(random.choice(("", *option.arms)))
    if allies := [names[ally] for ally in option.allies if random.random() < 0.6]:
        words += ["with", ", ".join(allies)]
    return " ".join([*words, "using", option.using] if option.using else words)


def random_override(random, state):
    """Something that a game master might type. It may well be refused."""
    one, other = random.choices(state.rules.names, k=2)
    amount = random.choice((1, 3, 8, 50))
    who = random.choice((one, f"{one}, {other}", random.choice(state.rules.sides), "all"))
    timer = random.choice(("", "for 1", "for 2", "for 1d4-1"))
    hold = random.choice(("", " in hammerlock 2", " in sleeper hold 2", " in arm stretch"))
    edit = random.choice(
        (
            *(
                "ac=12",
                "hp=0",
                "hp=30",
                "max_hp=5",
                "size=huge",
                "initiative=4",
                "attacks=1",
                "base_attack=11",
            ),
            *("feats=none", "feats=Martial Artist", "weapon=none", "routine=none", "weapon=club 1d6"),
            *("unarmed_damage=2d4", "unarmed_damage=1", "side=Red", "side=Grey", f"name=Zed {amount}"),
            *("vitality=4", "max_vitality=2"),
        )
    )
    effect = random.choice(
        (
            f"heal {one} +{amount}",
            f"damage {one} +{amount} {random.choice(('', 'nonlethal'))}",
            f"set {one} {random.choice(CONDITIONS)}",
            f"set {one} asleep {random.randint(1, 3)}",
            f"set {one} grappling {other}",
            f"set {one} held by {other}{hold}",
            f"clear {one} {random.choice((*CONDITIONS, 'modifiers'))}",
            f"modifier {one} -2 {random.choice(('attack', 'ac', 'damage', 'grapple', 'reflex'))} cursed",
            f"next {one} +{amount}",
            f"damage {who} 2d6 {random.choice(('', 'fire', 'nonlethal', 'fire reflex 12 half'))}",
            f"heal {who} 1d8+{amount}",
            f"temp {who} {random.choice(('+5', '1d6'))}",
            f"set {who} {random.choice(('stunned', 'shaken', 'paralyzed'))} {timer}",
            f"set {who} dazed {timer} will 12",
            f'set {who} "on fire" {timer}',
            f"set {one} {random.choice(('fled', 'bound', 'surrendered'))}",
            f"modifier {who} {random.choice(('+2', '-1d4'))} {random.choice(('ac', 'saves'))} {timer} cursed",
            f"clear {who} {random.choice(('cursed', 'on fire', 'stunned', 'fled', 'bound'))}",
            f"hide {one}",
            f"hide {who}",
            f"reveal {who}",
        )
    )
    newcomer = random.choice(("Guard", "Dog hp=6 ac=13"))
    weights = {
        effect: 20,
        f"other a spell; {effect}": 4,
        "delay": 3,
        f"act {random.choice([state.rules.names[each] for each in state.delaying] or [one])}": 3,
        "roll 3d6": 1,
        f"add like={one} hidden=yes": 0.5,
        f"edit {one} {edit}": 6,
        "reroll": 3,
        f"reroll {one} {random.choice(('', 'attack', 'damage', 'initiative'))}": 2,
        f"add {newcomer} {random.choice(('', 'count=2', f'after={one}'))}": 1,
        f"remove {one}": 1,
        f"other runs away; remove {one}": 0.3,
        f"order {one}, {other}": 1,
        "finish": 0.2,
    }
    return random.choices(list(weights), list(weights.values()))[0]


randoms = st.integers(0, 2**32).map(Random)


def duels(rules):
    return randoms.map(lambda random: random_duel(random, rules))


def encounters(rules):
    return randoms.map(lambda random: random_encounter(random, rules))


def brawls(rules):
    return randoms.map(lambda random: random_brawl(random, rules))
