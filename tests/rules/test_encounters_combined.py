"""Whole encounters under the rule set `combined`, where a d20 game meets piles."""

import pytest
from scripted_fights import ScriptedFight, artist, plain

HELD = {"Ana": ["Bo", "Cy"]}
ANA_FIRST = ["Ana", "Bo", "Cy", "Di"]
HIT, MISS = 19, 2
SHOUT = {"name": "Shout", "condition": "dazed", "rounds": 1, "free": True}
BLAST = {"name": "Blast", "damage": 3}


def mob(bo=(), cy=(), di=(), ana=(), others=(), **start):
    """Three orcs act before Ana, unless an order is given."""
    orcs = [plain(name, side="Orcs", **dict(keys)) for name, keys in (("Bo", bo), ("Cy", cy), ("Di", di))]
    return ScriptedFight(*orcs, artist("Ana", side="Party", **dict(ana)), *others, rules="combined", **start)


def overridden(bout, *overrides):
    for override in overrides:
        bout.fight.answer(override)
    return bout


def test_a_pile_binds_a_prone_victim_with_the_roll_of_force_prone():
    bout = mob({"rope": True}, held=HELD, prone=["Ana"]).play("bind")
    assert bout.needs() == 14
    assert (bout.play(14).conditions("Ana"), bout.conditions("Bo"), bout.asks) == ({"bound"}, set(), None)


def test_a_failed_binding_keeps_the_hold_and_spends_the_turn_of_every_holder():
    bout = mob({"rope": True}, held=HELD, prone=["Ana"]).play("bind", 13)
    assert (bout.conditions("Ana"), bout.asks) == ({"held", "prone"}, "Di: move")


@pytest.mark.parametrize(("rope", "prone"), [(True, []), (False, ["Ana"])])
def test_a_pile_needs_rope_and_a_prone_victim_to_bind(rope, prone):
    assert "bind" not in mob({"rope": rope}, held=HELD, prone=prone).options


def test_a_pile_cannot_bind_in_the_round_in_which_its_hold_began():
    bout = overridden(mob({"rope": True}, prone=["Ana"]), "set Ana held by Bo, Cy")
    assert "bind" not in bout.options
    assert "bind" in bout.play("end", "end", "end").options


@pytest.mark.parametrize("condition", ["paralyzed", "asleep 3"])
def test_a_helpless_foe_is_bound_with_no_roll(condition):
    bout = overridden(mob({"rope": True}, others=[plain("Eve", side="Party")]), f"set Ana {condition}")
    assert (bout.play("bind Ana").conditions("Ana"), bout.asks) == ({"bound"}, "Cy: move")


def test_an_outsider_binds_a_helpless_foe_under_a_pile_and_the_pile_ends():
    bout = mob({"rope": True}, held={"Ana": ["Cy", "Di"]}, others=[plain("Eve", side="Party")])
    overridden(bout, "set Ana paralyzed").play("bind Ana")
    assert (bout.conditions("Ana"), bout.conditions("Cy"), bout.asks) == ({"bound"}, set(), "Cy: move")


def test_whoever_is_under_a_pile_cannot_bind_a_helpless_foe():
    assert (
        "bind"
        not in overridden(mob(ana={"rope": True}, held=HELD, order=ANA_FIRST), "set Di paralyzed").options
    )


@pytest.mark.parametrize(
    ("overrides", "roller", "needed"),
    [
        (["set Bo blessed"], "Bo", 13),
        (["set Cy blessed"], "Cy", 13),
        (["set Bo shaken"], "Cy", 14),
        (["set Bo shaken", "set Cy shaken"], "Bo", 16),
        (["set Ana entangled"], "Bo", 12),
    ],
)
def test_conditions_count_in_a_piles_roll_and_in_finding_who_leads_it(overrides, roller, needed):
    bout = overridden(mob(), *overrides).play("grapple with Cy")
    assert (bout.asks, bout.needs()) == (f"{roller}: 1d20", needed)


@pytest.mark.parametrize(("override", "needed"), [("set Ana shaken", 16), ("set Bo flanked", 12)])
def test_conditions_count_in_breaking_free(override, needed):
    assert overridden(mob(held=HELD, order=ANA_FIRST), override).play("break-free").needs() == needed


def test_a_piles_one_point_is_bludgeoning_and_takes_no_penalty():
    assert (
        overridden(mob(), "set Bo sickened", "set Cy sickened").play("grapple with Cy", HIT).lost("Ana") == 1
    )
    assert mob(ana={"dr": "1/bludgeoning"}).play("grapple", HIT).lost("Ana") == 1
    bout = mob(ana={"dr": "1/slashing"}).play("grapple", HIT)
    assert (bout.lost("Ana"), bout.conditions("Ana")) == (0, {"held"})


def test_whoever_cannot_act_joins_no_pile_and_loses_his_place_in_one():
    assert overridden(mob(), "set Cy dazed").refuses("grapple with Cy")
    bout = overridden(mob(held=HELD), "set Cy stunned")
    assert (bout.conditions("Cy"), bout.conditions("Bo")) == ({"stunned"}, {"holding"})


def test_a_helpless_victim_falls_prone_and_stays_under_the_pile():
    assert overridden(mob(held=HELD), "set Ana paralyzed").conditions("Ana") == {"held", "paralyzed", "prone"}


@pytest.mark.parametrize(("held", "asked"), [({}, "Bo: 1d20"), ({"Ana": ["Cy", "Di"]}, "Cy: move")])
def test_a_weapon_grabs_nobody_who_is_under_a_pile(held, asked):
    jaws = {"weapon": {"name": "bite", "damage": "1d6", "grab": True}, "size": "large"}
    assert mob(jaws, held=held).play("attack", HIT, 1).asks == asked


def test_rescue_ends_a_grapple_but_not_a_pile():
    def with_eve(**start):
        eve = [plain("Eve", side="Party")]
        return mob(others=eve, order=["Eve", *ANA_FIRST], rulings={"rescue": "on"}, **start)

    assert with_eve(grappling=[["Ana", "Bo"]]).play("rescue Bo", HIT, MISS).conditions("Ana") == set()
    assert "rescue" not in with_eve(held=HELD).options


def test_a_holder_in_a_pile_rescues_nobody_until_he_lets_go():
    bout = mob(
        others=[plain("Eve", side="Party")], held=HELD, grappling=[["Di", "Eve"]], rulings={"rescue": "on"}
    )
    assert "rescue" not in bout.options
    assert "rescue" in bout.play("let-go").options


def test_under_a_pile_only_a_free_action_can_be_used_and_it_spends_nothing():
    bout = mob(ana={"actions": [SHOUT, BLAST]}, held=HELD, order=ANA_FIRST)
    assert bout.refuses("use Blast on Bo")
    bout.play("use Shout on Bo")
    assert (bout.conditions("Bo"), bout.options) == ({"dazed"}, {"break-free", "end"})
    assert bout.play("break-free").needs() == 13


def test_a_holder_keeps_his_place_through_a_free_action_on_anyone():
    bout = mob({"actions": [SHOUT, BLAST]}, held=HELD, others=[plain("Eve", side="Party")])
    assert bout.refuses("use Blast on Ana")
    bout.play("use Shout on Eve")
    assert (bout.conditions("Bo"), "force-prone" in bout.options) == ({"holding"}, True)


def test_when_morale_breaks_a_holder_in_a_pile_flees():
    eve = plain("Eve", side="Party", actions=[BLAST])
    bout = mob({"morale": 6}, {"morale": 9}, {"hp": 1}, others=[eve], held=HELD, order=["Eve", *ANA_FIRST])
    assert bout.asked("use Blast on Di", 7) == ["Eve: move", "Bo: 2d6"]
    assert [bout.conditions(name) for name in ("Bo", "Cy", "Ana")] == [{"fled"}, {"holding"}, {"held"}]


def test_when_morale_breaks_the_victim_of_a_pile_surrenders():
    eve = plain("Eve", side="Party", hp=1)
    bout = mob({"actions": [BLAST]}, ana={"morale": 6}, others=[eve], held={"Ana": ["Cy", "Di"]})
    bout.play("use Blast on Eve", 7)
    assert (bout.conditions("Ana"), bout.conditions("Cy"), bout.asks) == ({"surrendered"}, set(), None)


def test_a_prisoner_of_a_pile_is_a_loss_that_tests_morale():
    bout = mob({"rope": True}, others=[plain("Eve", side="Party", morale=6)], held=HELD, prone=["Ana"])
    assert bout.play("bind", HIT).asks == "Eve: 2d6"
    assert bout.play(7).conditions("Eve") == {"fled"}


def test_size_counts_in_a_pile_by_its_own_table_alone_and_improved_grapple_helps():
    assert mob({"size": "small", "level": 2}).play("grapple with Cy").needs() == 15 + 2 - 1
    assert mob({"feats": ["Improved Grapple"]}).play("grapple with Cy").needs() == 15 - 4 - 1


def test_a_helpless_foe_is_no_easier_to_pile_on():
    assert overridden(mob(), "set Ana paralyzed").play("grapple with Cy").needs() == 14


def test_those_in_a_pile_are_told_how_to_get_out_of_it():
    assert mob(held=HELD).refusal("punch") == "Bo has a hold: let go first"
    assert mob(held=HELD, order=ANA_FIRST).refusal("punch") == "Ana is under a pile: break free first"


def test_the_log_calls_a_piles_roll_an_attack_and_a_bid_to_break_free_by_its_name():
    assert mob().told("grapple with Cy", MISS)[1].startswith("Bo's attack")
    assert "attack" not in mob(held=HELD, order=ANA_FIRST).told("break-free", MISS)[1]
