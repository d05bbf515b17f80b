"""The game master's words for a whole encounter: groups, dice, timers, labels and delay."""

import pytest

from hiptoss import AnswerError, Fight
from hiptoss.table import answers
from hiptoss.table.fight import state_of
from hiptoss.table.overrides import overridden, present_sheet

ORCS = {"name": "Orc", "count": 3, "side": "Horde"}
CHIEF = {"name": "Chief", "side": "Horde"}


@pytest.fixture
def raid(fight_of):
    """Ana and Bo against three orcs and their chief, in that order. Everyone has 20 hit points."""

    def begin(**keys):
        party = [{"name": name, "side": "Party"} for name in ("Ana", "Bo")]
        start = {"order": ["Ana", "Bo", "Orc 1", "Orc 2", "Orc 3", "Chief"]}
        return fight_of(*party, ORCS, CHIEF | keys.pop("chief", {}), start=start, **keys)

    return begin


def lost(fight):
    return {name: each.max_hp - each.hp for name, each in fight.fighters.items() if each.hp < each.max_hp}


@pytest.mark.parametrize(
    ("who", "hit"),
    [
        *((who, "Orc 1, Orc 2, Orc 3") for who in ("Orc", "orcs", "Orc 1, 2, 3", "Orc, Orc 2")),
        ("Horde", "Orc 1, Orc 2, Orc 3, Chief"),
        *((who, "Ana, Orc 2") for who in ("Orc 2, Ana", "ana,orc 2", "Ana and o2", "Ana , Orc 2")),
        ("Party, Chief", "Ana, Bo, Chief"),
        ("everyone", "Ana, Bo, Orc 1, Orc 2, Orc 3, Chief"),
    ],
)
def test_who_is_a_name_a_group_a_side_or_a_list_and_one_undo_takes_it_all_back(raid, say, who, hit):
    fight = raid()
    say(fight, f"damage {who} 7", f"set {who} shaken for 2")
    assert lost(fight) == dict.fromkeys(hit.split(", "), 7)
    assert [name for name, each in fight.fighters.items() if each.conditions] == hit.split(", ")
    say(fight, "undo", "undo")
    assert fight.to_dict() == raid().to_dict()


def test_a_group_passes_over_those_to_whom_it_does_not_apply(raid, say):
    fight = raid()
    say(fight, "damage Orc 1 25", "damage Orc 2 30", "damage Orcs 4", "set Orcs prone", "heal Orcs 6")
    assert [fight.fighters[f"Orc {n}"].hp for n in (1, 2, 3)] == [1, 0, 20]
    assert "no longer dead" in say(fight, "heal Orc 2 15")


def test_a_fireball_is_rolled_once_and_each_target_saves_for_himself(raid, say):
    fight = raid(chief={"resist": {"fire": 5}})
    say(fight, "damage Chief, Orc 1, Orc 2 5d6 fire reflex 15 half")
    asked = []
    for face in (17, 15, 14, 2):
        asked.append(fight.question[1::2])
        fight.answer(face)
    assert asked[1:] == [("Orc 1", "1d20"), ("Orc 2", "1d20"), ("Chief", "1d20")]
    assert (lost(fight), fight.question[:2]) == ({"Orc 1": 8, "Orc 2": 17, "Chief": 12}, ("move", "Ana"))


def test_with_rolled_dice_a_spell_on_many_is_one_undo(raid):
    fight = raid(dice="rolled")
    fight.answer("other casts fireball; damage Horde 2d6 + 1 fire ref DC 15 half; set Orcs dazed for 1d2")
    assert len(lost(fight)) == 4
    fight.undo()
    assert fight.to_dict() == raid().to_dict()


def test_bare_damage_passes_any_defense_and_a_kind_meets_them(raid, say):
    fight = raid(chief={"dr": "5/-", "immune": ["fire", "nonlethal"]})
    say(fight, "damage Chief 3", "damage Chief 2 nonlethal", "damage Chief 9 fire", "damage Chief 4 acid")
    assert lost(fight) == {"Chief": 9}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        *((words, "4 damage") for words in ("hp", "points of damage", "lethal")),
        *((words, "4 nonlethal damage") for words in ("subdual", "non-lethal damage")),
        ("points of holy damage", "4 holy damage"),
    ],
)
def test_only_a_kind_of_damage_is_taken_for_one(raid, say, words, said):
    assert say(raid(), f"damage Bo 4 {words}") == f"Bo takes {said}, down to 16 hp"


def test_a_negative_number_is_added_to_dice_and_not_taken_for_a_note(raid, say):
    assert say(raid(), "roll d6 + -1", 4) == "The game master's roll: d6 4 -1 = 3"


def test_a_misspelled_side_is_noticed(raid, say):
    assert "side of his own" in say(raid(), "add Orc side=Hoard")
    assert "side of his own" in say(raid(), "edit Bo side=Hoard")
    assert "side of his own" not in say(raid(), "edit Bo side=horde", "edit Ana side=Heroes")


def test_a_group_joins_a_pile_and_a_mob_is_named_briefly(fight_of, say):
    fight = fight_of(ORCS | {"count": 6}, "Ana", CHIEF, rules="group-grapple", ordered=False)
    assert "Order: Orc 1, 2, 3, 4, 5, 6, Chief, Ana" in say(fight, 6, 1)
    assert say(fight, "set Orc 2 stunned", "grapple with Horde").endswith("with Orc 3, 4, 5, 6 and Chief")


def test_a_fallen_troll_is_finished_with_fire(raid, say):
    fight = raid(chief={"regeneration": "5/fire"})
    say(fight, "set Chief out", "damage Chief 6d6 fire", 30)
    assert fight.fighters["Chief"].fate == "dead"


def test_dice_of_an_override_may_interrupt_a_move_and_survive_a_reload(raid, say, tmp_path):
    with raid(save=tmp_path / "f.jsonl") as fight:
        say(fight, "punch Chief", 15, "temp Chief 1d4")
    with Fight.resume(tmp_path / "f.jsonl") as fight:
        say(fight, 2, "heal Ana 1d8+5", 4)
        assert fight.question[1::2] == ("Ana", "1d3")
        say(fight, 3)
        assert (lost(fight), fight.fighters["Chief"].temp_hp) == ({"Chief": 1}, 0)


@pytest.mark.parametrize(("hp", "temp", "blow", "left"), [(6, 7, 4, (6, 3)), (7, 5, 8, (4, 0))])
def test_temporary_hit_points_go_first_and_are_never_healed(raid, say, hp, temp, blow, left):
    fight = raid(chief={"hp": hp})
    say(fight, f"temp Chief {temp}", "temp Chief 2", f"damage Chief {blow}")
    chief = fight.to_dict()["fighters"]["Chief"]
    assert (chief["hp"], chief["temp_hp"]) == left
    say(fight, "heal Chief 50", "edit Chief ac=12")
    assert (fight.fighters["Chief"].hp, fight.fighters["Chief"].temp_hp) == (hp, left[1])


def test_healing_takes_off_lethal_and_nonlethal_damage_alike(raid, say):
    fight = raid()
    say(fight, "damage Bo 8", "damage Bo 6 nonlethal", "heal Bo 5")
    assert say(fight, "damage Ana 13", "damage Ana 8 nonlethal", "heal Ana 8").endswith("Ana is prone")
    assert (fight.fighters["Bo"].hp, fight.fighters["Ana"].hp) == (16, 15)
    assert fight.fighters["Ana"].conditions == ("prone",)


def turns(fight, count):
    """Ends that many turns, and returns whose they were."""
    return [(fight.active, fight.answer("end"))[0] for _ in range(count)]


@pytest.mark.parametrize("meanwhile", ["remove Ana", "order Chief, Ana", "set Ana fled", "hide Ana"])
@pytest.mark.parametrize("what", ["shaken", '"on fire"'])
def test_a_timer_follows_the_fighter_in_whose_turn_it_was_set(raid, say, what, meanwhile):
    fight = raid()
    say(fight, f"set Bo {what} for 2", "end", meanwhile)
    while fight.fighters["Bo"].conditions:
        fight.answer("end")
    assert fight.round == 3
    assert fight.active in ("Ana", "Bo")


def test_a_modifier_runs_out_or_is_cleared_by_its_note(raid, say):
    fight = raid()
    say(
        fight,
        "modifier Horde +2 ac for 1 cover",
        "modifier Chief +1 ac shield",
        "modifier Chief +4 ac Mage Armor",
    )
    assert "against AC 17" in say(fight, "punch Chief", 2)
    assert "against AC 13" in say(fight, "clear Chief mage armor", "punch Chief", 2)
    turns(fight, 4)
    assert "against AC 11" in say(fight, "punch Chief", 2)


def test_those_who_flee_are_out_of_the_fight_until_that_is_cleared(raid, say):
    fight = raid()
    say(fight, "set Orcs fled", "set Chief surrendered")
    assert (fight.winner, fight.fighters["Orc 1"].conditions) == ("Party", ("fled",))
    say(fight, "clear Horde fled")
    assert (fight.winner, fight.fighters["Chief"].conditions) == (None, ("surrendered",))


def test_who_delays_acts_after_the_present_turn_and_keeps_that_place(raid, say):
    fight = raid()
    say(fight, "delay", "end", "act Ana")
    assert turns(fight, 11) == [
        *("Orc 1", "Ana", "Orc 2", "Orc 3", "Chief"),
        *("Bo", "Orc 1", "Ana", "Orc 2", "Orc 3", "Chief"),
    ]


def test_a_plain_roll_is_logged_and_changes_nothing(raid, say):
    fight = raid()
    assert "14" in say(fight, "roll 3d6 + 2 Listen", 12)
    assert "Listen" in "".join(fight.log())
    assert fight.to_dict() == raid().to_dict()


def test_a_house_rules_move_keeps_its_name_before_a_command(say):
    from scripted_fights import plain, scenario

    rules = {"moves": {"roll": {"name": "Roll", "family": "kick", "height": "low", "feat": "anyone"}}}
    fight = Fight(scenario(plain("Ana"), plain("Bo"), house_rules=rules, order=["Ana", "Bo"]), dice="typed")
    assert say(fight, "roll Bo").startswith("Ana: Roll on Bo")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        *((words, "+5 on damage") for words in ("dmg", "to damage rolls")),
        *((words, "+5 on AC") for words in ("armor class", "to Armour Class", "AC", "defense")),
        ("ref", "+5 on reflex"),
        ("will save", "+5 on will"),
        ("saving throws", "+5 on saves"),
        ("def", "+5 on AC"),
        ("ac 3 rounds", "+5 AC for 3 rounds"),
        ("ac once a round", "+5 on AC (once a round)"),
        ("to hit", "+5 on attack"),
        ("bless", "+5 on attack (bless)"),
        ("power attack", "+5 on attack (power attack)"),
        ("for flanking", "+5 on attack (for flanking)"),
        ('"dr"', "+5 on attack (dr)"),
        ("damage sneak attack", "+5 on damage (sneak attack)"),
    ],
)
def test_a_modifier_goes_to_the_figure_that_it_names(raid, say, words, said):
    assert say(raid(), f"modifier Bo +5 {words}").lower() == f"Bo gets {said}".lower()


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        *(
            (f"modifier Bo +5 {word}", "no modifier adds to")
            for word in ("dr", "damage reduction", "init", "hp")
        ),
        ("modifier Bo +5 damge", "did you mean damage"),
        *(
            (f"modifier Bo +2 {words}", "names a figure")
            for words in ("cover ac", "attack and damage", "attack/damage")
        ),
        ("modifier Bo +2 ac for 3 minutes", "counts rounds"),
        ("next Bo +2 damage", "write modifier"),
        ("set Bo stuned", "did you mean stunned"),
        ("set Bo on fire", "goes in quotes"),
        ("set Bo stunned for 0", "1 to"),
        ("set Bo stunned for ever", "does not fit"),
        ('set Bo ""', "label"),
        ("set Orc 7 prone", 'no fighter "Orc 7"'),
        ("set Bo, Zed prone", 'no fighter "Zed"'),
        ("damage Orc 2", "add the amount"),
        ("damage Orc 1, 2 fire", "add the amount"),
        ("damage Bo 1q6", "like 1d6"),
        ("damage Bo 9999999d999999999 fire", "limit"),
        ("damage Bo 2d6 fire luck 15", "not a kind of save"),
        ("damage Bo 2d6 fire reflex", "DC"),
        ("damage Bo 2d6 fire half", "save"),
        ("damage Bo 2d6 fier", "fire"),
        ("clear Horde prone", "nobody"),
        ("clear Bo cover", "no condition"),
        ("edit Bo attacks=3", "attack"),
        ("act Bo", "delaying"),
        ("delay Bo", "not Bo's turn"),
        ("reveal Bo", "not hidden"),
        ("roll 3x6", "like 1d6"),
        ("damage Bo 2d6 fire reflex 0", "a DC is"),
        ("damage Bo 2d6 nonlethal reflex 15", "is lethal"),
        ("set Bo prone reflex 15", "only against"),
        ("set Bo prone for 2", "no number"),
        ('set Bo "modifiers"', "means something"),
        ("modifier Bo +0", "either way"),
        ("add Orc count=195", "at most 200"),
        ("roll 1d6 x 10", "note in quotes"),
        ("damage Bo 4 nonletal", "did you mean nonlethal"),
        ("damage Bo 4 fire refelx 15", "reflex"),
        ("damage Bo 4 refelx", "did you mean reflex"),
        *((f"damage Bo 2 {word}", "not a kind of damage") for word in ("con", "crit", "stunned")),
        *((f"modifier Bo +2 {word}", "no modifier adds to") for word in ("wisdom", "fast healing")),
        *((f"modifier Bo +2 ac for {time}", "in digits") for time in ("three rounds", "the round")),
        *((f"edit Bo {key}=+2", "new total") for key in ("hp", "AC")),
        ("set Bo blinded", "pick .*stunned"),
        ("hael Bo 5", "did you mean heal"),
        ("add Orcs", "did you mean Orc"),
        ("add Dragon side=Horde", "hp=20 ac=14"),
    ],
)
def test_a_mistake_is_refused_with_its_cause_and_changes_nothing(raid, typed, why):
    fight = raid(chief={"immune": ["paralyzed"]})
    with pytest.raises(AnswerError, match=why):
        fight.answer(typed)
    assert (fight.to_dict(), fight.log()[-1]) == (raid().to_dict(), "Ana's turn")


def test_clearing_a_note_leaves_other_notes_and_other_fighters_alone(raid, say):
    fight = raid()
    say(fight, "next Party +2 aim", "next Ana +4 luck", "modifier Ana +1 bless")
    assert say(fight, "clear Ana aim") == "Ana's aim ends"
    assert "+1 bless +4 luck =" in say(fight, "punch Chief", 2)
    assert "+2 aim" in say(fight, "punch Chief", 2)
    say(fight, 'set Bo "marked"', "set Bo shaken")
    assert say(fight, "clear Bo modifiers") == "Bo's modifiers end"
    assert fight.fighters["Bo"].conditions == ("marked", "shaken")


def test_fifty_labels_are_the_limit_and_bar_no_condition(raid, say):
    fight = raid()
    say(fight, *(f'set Bo "mark {number}"' for number in range(50)), "set Bo shaken")
    for typed in ('set Bo "one more"', "modifier Bo +1 for 2"):
        with pytest.raises(AnswerError, match="the limit"):
            fight.answer(typed)


@pytest.mark.parametrize(
    ("before", "typed", "why"),
    [
        ("hide Bo", "hide Bo", "hidden already"),
        ("set Bo grappling Chief", "hide Bo", "at grips"),
        ("set Bo fled", "heal Bo 3", "first clear Bo fled"),
        ("set Bo fled", "set Bo shaken", "clear that first"),
        *(("set Bo out", typed, "heal him") for typed in ("temp Bo 3", "modifier Bo +1 for 2")),
        ("roll 1d6", "heal Bo 3", "still needs its dice"),
        ("finish", "other waves", "over"),
    ],
)
def test_an_override_that_does_not_fit_the_moment_is_refused(raid, say, before, typed, why):
    fight = raid()
    say(fight, before)
    with pytest.raises(AnswerError, match=why):
        fight.answer(typed)


def test_newcomers_take_their_places_in_turn_and_are_numbered_after_a_lone_namesake(raid, say):
    fight = raid()
    said = say(fight, "add Chief count=2 after=Ana hidden=yes")
    assert "Chief 2 joins the fight: he is hidden" in said
    assert turns(fight, 4) == ["Ana", "Chief 2", "Chief 3", "Bo"]


def test_dice_for_an_amount_count_their_bonus_and_never_go_below_0(raid, say):
    assert "Bo has 5 temporary" in say(raid(), "temp Bo 1d4+2", 3)
    assert "Bo gets -3 on attack" in say(raid(), "modifier Bo -1d4", 3)
    assert "Bo is healed by 0" in say(raid(), "damage Bo 5", "heal Bo 1d4-3", 1)


def test_an_edit_of_a_score_says_what_does_not_follow_from_it(raid, say):
    assert "his AC stays" in say(raid(), "edit Bo dex=18")
    assert "his AC stays" not in say(raid(), "edit Bo dex=18 ac=14")


@pytest.mark.parametrize(
    ("change", "left", "most"),
    [("max_vitality=5", 5, 15), ("max_vitality=30", 12, 40), ("vitality=25", 25, 35)],
)
def test_vitality_and_its_maximum_keep_each_other_in_bounds(fight_of, say, change, left, most):
    hero = {"hp": 10, "vitality": 20}
    fight = fight_of(hero | {"name": "Ana"}, hero | {"name": "Bo"}, rules="martial-arts-starwars")
    say(fight, "damage Bo 8", f"edit Bo {change}")
    assert (fight.fighters["Bo"].vitality, fight.fighters["Bo"].max_hp) == (left, most)


def test_one_more_like_a_fighter_copies_that_very_fighter(raid, say):
    fight = raid()
    say(fight, "edit Orc 2 max_hp=9", "edit Orc 3 side=Party", "add like=Orc 2")
    assert fight.fighters["Orc 4"][1:4] == ("Horde", 9, 9)


def test_a_whole_side_is_renamed_in_one_step_and_keeps_its_player(raid, say):
    fight = raid(auto="Horde")
    say(fight, "edit Horde side=Raiders")
    assert fight._referee.settings.auto == {"Raiders": "basic"}


def test_ready_foes_join_and_one_with_no_side_is_said_to_be_alone(raid, say):
    fight = raid()
    assert "side of his own" in say(fight, "add Bear")
    assert "side of his own" not in say(fight, "add Guard count=2 side=Party", "add Bear")


def test_damage_with_a_dc_has_to_name_its_save(raid):
    with pytest.raises(AnswerError, match="name the save as well"):
        overridden(state_of(raid()), answers.Hurt(1, 5, dc=12), [])


def test_taking_away_a_maximum_makes_his_present_hit_points_the_most(fight_of, say):
    fight = fight_of("Ana", "Bo")
    say(fight, "damage Bo 5", "edit Bo max_hp=none")
    assert (fight.fighters["Bo"].hp, fight.fighters["Bo"].max_hp) == (15, 15)


def test_a_game_with_one_pool_shows_a_sheets_vitality_as_hit_points(fight_of):
    sheet = present_sheet(state_of(fight_of("Ana", {"name": "Bo", "vitality": 10})), 1)
    assert (sheet.hp, sheet.vitality) == (30, None)


def test_an_edit_can_give_a_fighter_an_empty_pool_of_vitality(fight_of, say):
    fight = fight_of("Ana", "Bo", rules="martial-arts-starwars")
    say(fight, "edit Bo vitality=0")
    assert present_sheet(state_of(fight), 1).vitality == 0


@pytest.mark.parametrize(("edit", "asked"), [("ac=12", "1d20"), ("unarmed_damage=1d12", "1d12")])
def test_a_blocked_blows_die_stands_through_an_edit_only_if_it_is_the_same_die(fight_of, say, edit, asked):
    blocker = {"name": "Bo", "feats": ["Martial Artist"]}
    fight = fight_of({"name": "Ana", "unarmed_damage": "1d8", "feats": ["Martial Artist"]}, blocker)
    say(fight, "punch", 12, "block", 19, 8, f"edit Ana {edit}")
    assert fight.question.dice == asked


def test_an_edit_of_hit_points_leaves_the_maximum_standing(fight_of, say):
    fight = fight_of("Ana", "Bo")
    say(fight, "edit Bo hp=7")
    assert (fight.fighters["Bo"].hp, fight.fighters["Bo"].max_hp) == (7, 20)


@pytest.mark.parametrize("ordered", [True, False])
def test_an_edit_of_initiative_says_that_the_order_stays_only_if_there_is_one(fight_of, say, ordered):
    assert ("order stays" in say(fight_of("Ana", "Bo", ordered=ordered), "edit Bo initiative=3")) == ordered


def test_an_old_school_save_needs_no_dc_and_a_condition_with_no_rounds_lasts(fight_of, say):
    fight = fight_of("Ana", "Bo", rules="group-grapple")
    say(fight, "set Bo shaken spells", 1, *["end"] * 4)
    assert fight.fighters["Bo"].conditions == ("shaken",)
