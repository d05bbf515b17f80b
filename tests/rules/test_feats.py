"""Martial arts: the feat tree."""

import pytest
from scripted_fights import SWORD, ScriptedFight, artist, clinch, d20, holding, plain, scenario

import hiptoss

# A move of each family, the face that it needs in a grapple at base attack +6, and its damage on a 1.
FAMILIES = {
    "punch": ("punch", 11, 3),
    "kick": ("kick", 11, 4),
    "throw": ("low-throw", 8, 5),
    "tackle": ("low-tackle", 8, 4),
    "hold": ("hammerlock", 8, 4),
}


@pytest.mark.parametrize(
    ("size", "dice"),
    [("fine", "1d6"), ("large", "1d6"), ("huge", "1d6"), ("gargantuan", "1d8"), ("colossal", "2d6")],
)
def test_an_artist_deals_1d6_unless_his_size_gives_more(size, dice):
    assert ScriptedFight(artist("Ana", size=size), plain("Bo", ac=5)).play("punch", 19).asks == f"Ana: {dice}"


@pytest.mark.parametrize(
    ("ana", "asks"),
    [
        (plain("Ana"), "Ana: 1d3"),
        (plain("Ana", feats=["Improved Unarmed Strike"]), "Ana: 1d20"),
        (artist("Ana"), "Ana: 1d20"),
    ],
)
def test_only_a_trained_punch_threatens(ana, asks):
    assert ScriptedFight(ana, plain("Bo")).play("punch", 20).asks == asks


def test_an_artists_grab_never_threatens():
    assert ScriptedFight(artist("Ana"), plain("Bo")).play("grab", 20, 20, 1, 6).lost("Bo") == 8


def test_under_plain_d20_the_feats_do_nothing_and_get_a_warning():
    bout = d20(artist("Ana"), plain("Bo"))
    assert bout.options == {"punch", "grab", "end"}
    assert bout.play("punch", 19).asks == "Ana: 1d3"
    assert "Martial Artist" in bout.fight.warnings[0]


@pytest.mark.parametrize("feat", ["Improved Unarmed Strike", "Improved Grapple"])
def test_having_both_feat_trees_gets_a_warning(feat):
    assert feat in ScriptedFight(artist("Ana", feat), plain("Bo")).fight.warnings[0]


@pytest.mark.parametrize("taken", FAMILIES)
def test_move_focus_adds_1_to_hit_and_specialization_2_to_damage_in_one_family(taken):
    ana = artist("Ana", f"Move Focus ({taken})", f"Move Specialization ({taken})", base_attack=6)
    for family, (move, face, damage) in FAMILIES.items():
        bout, helped = clinch(ana).play(move), family == taken
        assert (bout.needs(), bout.play(19, 1).lost("Bo")) == (face - helped, damage + 2 * helped)


def test_specialization_is_added_once_to_a_hold_and_doubled_by_a_critical_hit():
    def kept_up(*dice):
        ana = artist("Ana", "Move Focus (kick)", "Move Specialization (hold)", base_attack=6)
        return clinch(ana, hold=holding("hammerlock", 2)).play("hammerlock", *dice).lost("Bo")

    assert (kept_up(19, 2), kept_up(20, 20, 2)) == (2 + 7, 2 + 14)


@pytest.mark.parametrize(
    ("feats", "counter"),
    [
        (["Counter Focus (kick)"], 13),
        (["Counter Focus (punch)"], 14),
        (["Counter Focus (punch)", "Counter Focus (kick)"], 13),
        (["Move Focus (kick)", "Move Specialization (kick)", "Block Focus (kick)"], 14),
    ],
    ids=str,
)
def test_only_counter_focus_for_that_family_helps_a_counter(feats, counter):
    bout = ScriptedFight(artist("Ana"), artist("Bo", *feats, waive_prerequisites=True)).play(
        "kick", 12, "field-goal"
    )
    assert (bout.needs(), bout.play(19, 1).lost("Ana")) == (counter, 5)


def test_counter_focus_does_not_help_a_block():
    bout = ScriptedFight(artist("Ana"), artist("Bo", "Counter Focus (kick)", dex=15))
    assert bout.play("kick", 12, "block").needs() == 15


@pytest.mark.parametrize(
    ("feats", "key", "least", "named"),
    [
        ([], "str", 14, "Str 14"),
        ([], "base_attack", 1, "base attack +1"),
        (["Calm"], "concentration", 6, "Concentration 6"),
        (["Move Focus (kick)"], "base_attack", 3, "base attack +3"),
        (["Move Focus (kick)", "Move Specialization (hold)"], "base_attack", 6, "base attack +6"),
        (["Counter Focus (kick)"], "dex", 15, "Dex 15"),
        (["Block Focus (kick)"], "con", 14, "Con 14"),
        (["Block Specialization (kick)"], "reflex", 5, "Reflex +5"),
        (["Weapon Defense"], "reflex", 4, "Reflex +4"),
    ],
    ids=str,
)
def test_a_score_that_is_1_short_is_an_error_unless_waived(feats, key, least, named):
    scenario(artist("Ana", *feats, **{key: least}), plain("Bo"))
    scenario(artist("Ana", *feats, **{key: least - 1}, waive_prerequisites=True), plain("Bo"))
    with pytest.raises(hiptoss.ScenarioError) as error:
        scenario(artist("Ana", *feats, **{key: least - 1}), plain("Bo"))
    assert named in str(error.value)


@pytest.mark.parametrize(
    ("feat", "needed"),
    [
        ("Move Focus (kick)", "Martial Artist"),
        ("Move Specialization (kick)", "Move Focus"),
        ("Counter Focus (kick)", "Martial Artist"),
        ("Block Focus (kick)", "Martial Artist"),
        ("Block Specialization (kick)", "Martial Artist"),
        ("Weapon Defense", "Martial Artist"),
    ],
)
def test_a_missing_feat_is_an_error_that_names_it(feat, needed):
    with pytest.raises(hiptoss.ScenarioError, match=f"needs {needed}"):
        scenario(plain("Ana", feats=[feat], base_attack=6, dex=20, con=20), plain("Bo"))


def calm(name, **keys):
    return artist(name, "Calm", concentration=6, **keys)


def test_calm_gives_1_from_his_next_turn_to_the_start_of_the_third_after_it():
    bout = ScriptedFight(calm("Ana"), artist("Bo")).play("wait")
    blocks, punches, shown = [], [], []
    for _ in range(5):
        blocks.append(bout.play("punch", 12, "block").needs())
        punches.append(bout.play(1, 1, "punch").needs())
        shown.append("calm" in bout.conditions("Ana"))
        bout.play(1)
    assert blocks == [14, 13, 13, 13, 14]
    assert punches == [11, 11, 11, 12, 12]
    assert shown == [True, True, True, False, False]


def test_wait_is_only_the_first_move_of_round_1_outside_a_grapple_and_ends_the_turn():
    def opening():
        return ScriptedFight(calm("Ana", base_attack=6), plain("Bo"))

    assert opening().play("wait").asks == "Bo: move"
    assert opening().play("punch", 1).refuses("wait")
    assert opening().play("end", "end").refuses("wait")
    assert clinch(calm("Ana")).refuses("wait")
    assert ScriptedFight(artist("Ana"), plain("Bo")).refuses("wait")


def test_a_reply_or_an_attack_of_opportunity_is_not_his_first_move():
    assert "wait" in ScriptedFight(plain("Bo"), calm("Ana")).play("punch", 1, 15, "block", 1, 1).options


def test_calm_needs_no_martial_artist_and_helps_a_weapon_but_no_check():
    ana = plain("Ana", feats=["Calm"], concentration=6, weapon=SWORD)
    bout = ScriptedFight(ana, plain("Bo")).play("wait", "end", "attack")
    assert bout.needs() == 14
    assert bout.play(1, "end", "grab", 9, 10, 10).asks == "Ana: 1d20"


def test_calm_runs_out_while_he_sleeps():
    bout = ScriptedFight(calm("Bo"), artist("Ana"), plain("Cy", side="Bo")).play(
        "wait", "grab Bo", 19, 20, 1, 1, "end"
    )
    bout.play(*["end", "firemans-carry", 19, "none", 1, "end"] * 2, "end", "firemans-carry", 19, "none", 1, 2)
    assert bout.conditions("Bo") == {"asleep", "calm", "prone"}
    assert bout.play("end").conditions("Bo") == {"asleep", "prone"}
