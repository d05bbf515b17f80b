"""An answer is read as it was meant, or refused. It is never taken for something else."""

import pytest

from hiptoss import AmbiguousAnswerError, AnswerError, IllegalAnswerError, UnknownAnswerError
from hiptoss.table.display import menu
from hiptoss.table.fight import state_of

ANA = {"name": "Ana", "feats": ["Martial Artist"]}
BO = {"name": "Bo", "feats": ["Martial Artist"]}
GRAPPLING = {"grappling": [["Ana", "Bo"]]}
NAMES = [
    *("Guard", "Guard 1", "Guard 10", "Ann", "Anna", "Åsa", "Asa", "2", "???", "=João", "[red]Åsa"),
    *(
        "<b>O'Mal & Co</b>",
        'Al "Fists"',
        "Smith, John",
        "Salt and Pepper",
        "Man with No Name",
        "Man in Black",
    ),
    *("Left", "Bo Left", "With", "All", "Sneak Attack", "Prone", "Unit -7", "A;B"),
]


@pytest.mark.parametrize(
    "typed", ["medium-throw", "Hiptoss", "HIP TOSS", "hipt", "medium_throw bo", " hip  B "]
)
def test_a_move_is_named_by_id_name_or_prefix_in_any_case(fight_of, say, typed):
    assert say(fight_of(ANA, BO, start=GRAPPLING), typed) == "Ana: Hiptoss on Bo"


@pytest.mark.parametrize("typed", [1, "1", "1 Bo", "１", "¹"])
def test_a_move_is_named_by_its_number(fight_of, say, typed):
    assert say(fight_of(ANA, BO), typed) == "Ana: Punch on Bo"


@pytest.mark.parametrize("typed", ["leg-trip", "Leg Trip", "LEG", "trip", 3])
def test_a_reply_is_named_in_the_same_ways(fight_of, say, typed):
    assert say(fight_of(ANA, BO), "kick", 15, typed).endswith("Bo replies: Leg Trip")


def test_an_ambiguous_answer_lists_the_candidates(fight_of):
    fight = fight_of(ANA, "Ann", "Anna")
    for typed in ("punch an", "punch"):
        with pytest.raises(AmbiguousAnswerError) as refused:
            fight.answer(typed)
        assert refused.value.candidates == ("Ann", "Anna")


@pytest.mark.parametrize(
    ("answers", "error", "why"),
    [
        (["hiptoss"], IllegalAnswerError, "a throw needs a grapple: grab first"),
        (["punch Ana"], IllegalAnswerError, "not an enemy"),
        (["99"], IllegalAnswerError, "no number 99"),
        (["kcik"], UnknownAnswerError, "did you mean kick"),
        (["kick", 21], IllegalAnswerError, "1 to 20"),
        (["kick", "12+3"], UnknownAnswerError, "without modifiers"),
        (["kick", 15, "hip toss"], IllegalAnswerError, "does not answer Kick"),
        (["kick", 15, "punch Ana"], IllegalAnswerError, "asked for a reply"),
        (["finish", "kick"], IllegalAnswerError, "over: undo to go on"),
    ],
)
def test_a_refused_answer_says_why(fight_of, say, answers, error, why):
    fight = fight_of(ANA, BO)
    say(fight, *answers[:-1])
    with pytest.raises(error, match=why):
        fight.answer(answers[-1])


@pytest.mark.parametrize("typed", ["7", "3 4", "3, 4"])
def test_dice_are_given_as_their_sum_or_face_by_face(fight_of, say, typed):
    assert "Bo takes 7 damage" in say(fight_of(ANA | {"weapon": "maul 2d6"}, BO), "attack", 15, typed)


@pytest.mark.parametrize("name", NAMES)
def test_any_name_works_wherever_a_name_goes(fight_of, say, name):
    fight = fight_of(ANA, *NAMES)
    assert say(fight, f"punch {name.upper()}") == f"Ana: Punch on {name}"
    for typed, said in {
        f"damage {name} 3": f"{name} takes 3",
        f"heal {name} 2": f"{name} is healed by 2",
        f"set {name} calm": f"{name} is calm",
        f'clear "{name}" calm': f"{name} is not calm",
        f"modifier {name} -2 ac": f"{name} gets -2 on AC",
        f"edit {name} ac=12": f"{name}'s sheet",
        f"order {name}, Ana": f"Order: {name}, Ana",
        f"set Ana grappling {name}": f"Ana and {name} are grappling",
    }.items():
        assert say(fight, typed).startswith(said)
    fight.undo()
    say(fight, 1, f"set Ana grappling {name}")
    while fight.active != "Ana":
        fight.answer("end")
    assert say(fight, f"hammerlock {name} left").startswith(f"Ana: Hammerlock on {name} (left arm")
    assert f"{name} leaves the fight" in say(fight, f"remove {name}")


@pytest.mark.parametrize("name", NAMES)
def test_any_name_works_in_a_pile(fight_of, say, name):
    mob = [{"name": each, "side": "Mob"} for each in ("Orc", *NAMES)]
    assert say(fight_of(*mob, "Ana", rules="group-grapple"), f"grapple with {name}").endswith(f"with {name}")
    fight = fight_of(*mob[:1], {"name": "Imp", "side": "Mob"}, *NAMES, rules="group-grapple")
    assert say(fight, f"grapple {name} with Imp") == f"Orc: Grapple on {name}, with Imp"
    assert f"Imp is held by {name}" in say(fight, f"set Imp held by {name}")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("set Guard 1 prone", "Guard 1 is prone"),
        ("set Guard prone", "Guard is prone"),
        ("set g10 prone", "Guard 10 is prone"),
        ("modifier Guard 1 2", "Guard 1 gets +2"),
        ("modifier Guard +1", "Guard gets +1"),
        ('modifier "Guard" 1', "Guard gets +1"),
        ("damage Guard 1 1", "Guard 1 takes 1"),
        ("damage Guard +1", "Guard takes 1"),
        ('damage "Guard" 1', "Guard takes 1"),
        ("damage Guard 2", "Guard takes 2"),
        ("damage 2 2", "2 takes 2"),
        ("1 2", "Ana: Punch on 2"),
    ],
)
def test_a_name_is_told_from_the_number_after_it(fight_of, say, typed, said):
    assert say(fight_of(ANA, "Guard", "Guard 1", "Guard 10", "Guard 3", "2"), typed).startswith(said)


@pytest.mark.parametrize(
    "typed",
    [
        *("heal Guard 1", "damage Guard 10 nonlethal", "modifier Guard 1", "next Guard 1"),
        *("modifier Guard 3 +2", "next Guard 3 2", "set Guard 3 prone", "punch Guard 3", "heal Gaurd 5"),
    ],
)
def test_a_slip_in_a_name_is_never_read_as_something_else(fight_of, typed):
    with pytest.raises(AnswerError):
        fight_of(ANA, "Guard", "Guard 1", "Guard 10").answer(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "set Ann prone",
        "heal Ann 5",
        "punch Ann",
        "modifier Orc 1 +2",
        "next Orc 1",
        "damage Orc 1",
        "remove Åsa",
    ],
)
def test_a_removed_fighters_name_does_not_pass_to_another(fight_of, say, typed):
    fight = fight_of(ANA, "Ann", "Anna", "Orc 1", "Orc 2", "Åsa", "Asa")
    say(fight, "remove Ann", "remove Orc 1", "remove Åsa")
    with pytest.raises(UnknownAnswerError):
        fight.answer(typed)


def test_an_arm_is_not_taken_for_the_name_of_someone_out_of_reach(fight_of, say):
    fight = fight_of(ANA, BO, "Bo Left", start=GRAPPLING)
    assert "on Bo (left arm" in say(fight, "hammerlock Bo left")


def test_a_reroll_goes_to_a_fighter_whose_name_ends_like_a_roll(fight_of, say):
    fight = fight_of("Sneak Attack", "Bo", ordered=False)
    assert "Sneak Attack's initiative" in say(fight, 5, "reroll Sneak Attack")


MAGE = {
    "name": "Mage",
    "weapons": ["staff 1d6", {"name": "light crossbow", "damage": "1d8", "ranged": True}],
    "actions": "Fireball: 5d6 fire, reflex 15 half, 2 targets, 1 use; Lay on Hands: heal 5",
}
MOB = {"name": "Orc", "count": 3}


@pytest.fixture
def mage(fight_of):
    return fight_of(MAGE, MOB, start={"order": ["Mage", "Orc 1", "Orc 2", "Orc 3"]})


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        *(
            (typed, "Fireball on Orc 1 and Orc 3")
            for typed in ("use Fireball on Orc 1, Orc 3", "cast fire on o3 and o1", "fireball Orc 1, 3")
        ),
        *((typed, "Lay on Hands on Mage") for typed in ("use lay on hands", "lay on hands on me", "lay")),
        *(
            (typed, "light crossbow")
            for typed in ("attack Orc 2 using light crossbow", "attack o2 with cross", "crossbow Orc 2")
        ),
    ],
)
def test_an_action_or_a_weapon_is_named_as_people_say_it(mage, say, typed, said):
    assert said in say(mage, typed).splitlines()[0]


def test_each_weapon_and_action_has_a_number_on_the_menu(mage, say):
    for number, item in enumerate(menu.move_menu(state_of(mage)), 1):
        if item.action.using:
            assert item.action.using in say(mage, f"{number} {'Mage' if 'Lay' in item.name else 'Orc 1'}")
            mage.undo()
    assert mage.weapons == ("staff", "light crossbow")
    assert mage.actions == {"Fireball": ("Orc 1", "Orc 2", "Orc 3"), "Lay on Hands": ("Mage",)}


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("fireball on Orcs", "at most 2 targets"),
        ("use Firebolt on Orc 1", "did you mean Fireball"),
        ("use", "say which"),
        ("fireball", "needs a target"),
        ("attack Orc 1 using axe", "no weapon"),
    ],
)
def test_a_mistake_in_an_action_says_how_to_mend_it(mage, typed, why):
    with pytest.raises(AnswerError, match=why):
        mage.answer(typed)


def test_a_group_stands_for_those_within_reach_and_a_spent_action_is_refused(mage, say):
    assert "on Orc 2 and Orc 3" in say(mage, "set Orc 1 fled", "fireball on Orcs", 5, 20, 20, "end", "end")
    with pytest.raises(IllegalAnswerError, match="no uses of Fireball left"):
        mage.answer("fireball on Orc 2")


def test_odds_take_the_weapon_or_action(mage):
    assert mage.odds("attack", "Orc 1", using="crossbow") == mage.odds("light crossbow Orc 1")
    assert mage.odds("attack", "Orc 1", using="crossbow") != mage.odds("attack", "Orc 1")
    assert mage.odds("use", "Orc 1", using="Fireball")["none"].damage_to_target > 14
