"""One fighter form serves a draft, the roster and a fight in progress."""

import pytest
from web.clients import saved_fight
from web.html_forms import FormPage

from hiptoss import import_fighters
from hiptoss.sheets import Fighter, Scenario, examples, load_scenario, scenario_from_bytes
from hiptoss.sheets.fighter import carried_weapons, group_members
from hiptoss.sheets.ready import ready_actions
from hiptoss.table.overrides import present_sheet
from hiptoss.table.referee import Referee
from hiptoss.table.roster import Roster

FOE = {"name": "Foe", "hp": 5, "ac": 9}
VENOM = {"condition": "paralyzed", "rounds": "1d4", "save": "fortitude", "dc": 12, "kind": "poison"}
HORROR = {
    "name": "Horror",
    "count": 2,
    "hp": 30,
    "hp_each": [30, 24],
    "ac": 15,
    "printed_for": "d20",
    "fortitude": 4,
    "will": 0,
    "saves": {"death": 12, "wands": 13, "paralysis": 14, "breath": 15, "spells": 16},
    "dr": ["5/cold iron", "10/magic and silver"],
    "resist": {"fire": 10, "cold": 5},
    "immune": ["sleep", "criticals"],
    "dead_at": 0,
    "fast_healing": 2,
    "regeneration": "5/fire or acid",
    "routine": [
        {"name": "tail", "damage": "1d6", "grab": True, "grab_size": "large", "count": 2},
        {"name": "bite", "damage": "1d8", "trip": True, "extra": "1d4 acid", "on_hit": VENOM | {"heal": 1}},
    ],
    "weapons": [{"name": "rock", "damage": "2d6", "ranged": True, "kinds": ["bludgeoning", "magic"]}],
    "unarmed": False,
    "constrict": "1d3+4",
    "sneak": "2d6",
    "rope": True,
    "morale": 9,
    "actions": [action.to_dict() for action in ready_actions()],
    "notes": ["Rends, for 2d6+9; then howls", '"Afraid" of <bells>'],
}
OLD_SCHOOL = """
rules = "group-grapple"
fighters = [{ name = "Edda", side = "Heroes", hp = 20, ac = 15 }, { name = "Rat", hp = 3, descending_ac = 7 }]
"""


def builder(server, *fighters, rules="martial-arts"):
    files = {"scenario": ("fight.toml", Scenario(rules=rules, fighters=[*fighters, FOE]).to_toml())}
    return FormPage(server.master, server.master.post("/setup/upload", files=files, follow_redirects=True))


def built(page):
    return scenario_from_bytes(page.press("Download as a scenario").content).fighters


def sheets_in(fight):
    state = Referee.read(fight.journal).state
    return [present_sheet(state, fighter) for fighter in state.present]


@pytest.mark.parametrize("rules", ["martial-arts", "group-grapple"])
def test_a_monster_comes_through_the_form_whole_whatever_it_shows(shared_server, rules):
    form = builder(shared_server, HORROR, rules=rules).press("Edit: Horror")
    form = form.press("Another weapon").press("An empty one")
    # With no sheet to compare against, every key has to come from the fields.
    saved = form.press("Save fighter", {"name": "Terror", "original": '{"weapons": []}'})
    assert built(saved)[0] == Fighter.from_dict(HORROR | {"name": "Terror"})


def test_a_copy_of_every_bundled_fighter_is_the_same_fighter(shared_server):
    roster = Roster(shared_server.home / "roster.json")
    for fighter in (each for name in examples() for each in load_scenario(name).fighters):
        roster.add(fighter, replace=True)
        form = FormPage.at(shared_server, f"/roster/fighter?copy={fighter.name}")
        assert form.value("name") == f"{fighter.name} 2"
        form.press("Save fighter", {"name": "The copy"})
        assert roster.fighter("The copy") == fighter.edited({"name": "The copy"})
        roster.remove("The copy")


def test_a_caster_is_made_from_ready_actions_and_several_weapons(shared_server):
    blast, *_ = ready_actions()
    form = builder(shared_server, {"name": "Orc", "hp": 5, "ac": 13}).press("New fighter")
    staff = {"arms": "weapon", "weapons.1.name": "staff", "weapons.1.damage": "1d6"}
    form = form.press("Another weapon", {"name": "Ilse", "hp": "14", "ac": "12", **staff})
    form = form.press(
        "An empty one", {"weapons.2.name": "sling", "weapons.2.damage": "1d4", "weapons.2.ranged": "yes"}
    )
    form = form.press(blast.name).press("Remove action 1")
    ilse = built(form.press("Save fighter", {"actions.2.uses": "3", "will": "+4"}))[-1]
    assert [(each.name, each.ranged) for each in carried_weapons(ilse)] == [("staff", False), ("sling", True)]
    assert (ilse.actions, ilse.will) == ((blast.model_copy(update={"uses": 3}),), 4)


@pytest.mark.parametrize(
    ("field", "typed", "label"),
    [
        ("str", "+3", "Strength"),
        ("dr", "5/silver, lots", "Damage reduction"),
        ("resist", "fire 0", "Resists"),
        ("hp_each", "4, 4, 2", "Each one's hit points"),
        ("routine.2.on_hit.dc", "", "Attack 2, on a hit, DC"),
        ("actions.1.targets", "all", "Action 1, targets"),
    ],
)
def test_a_mistake_is_marked_in_its_own_field_which_is_unfolded(shared_server, field, typed, label):
    refused = builder(shared_server, HORROR).press("Edit: Horror").press("Save fighter", {field: typed})
    [marked] = refused.tree.css("[aria-invalid]")
    assert (refused.status, marked.id, refused.value(field)) == (422, field, typed)
    assert not refused.tree.css("details:not([open]) [aria-invalid]")
    assert f"mending. {label} :" in refused.text


@pytest.mark.parametrize(
    ("typed", "armor_class", "base"),
    [({"descending_ac": "3"}, 16, 2), ({"thac0": "15"}, 13, 4), ({"ac": "18", "base_attack": "+1"}, 18, 1)],
)
def test_either_of_a_pair_can_be_changed_on_an_imported_fighter(shared_server, typed, armor_class, base):
    [newt] = import_fighters(b"Newt: AC 6 [13], HD 2 (9hp), Att 1 x bite (1d8), THAC0 17 [+2]").fighters
    form = builder(shared_server, newt, rules="group-grapple").press("Edit: Newt")
    newt = built(form.press("Save fighter", typed))[0]
    assert (newt.ac, newt.descending_ac, newt.base_attack, newt.thac0) == (
        armor_class,
        19 - armor_class,
        base,
        19 - base,
    )


def test_new_hit_points_for_a_group_take_the_place_of_each_ones(shared_server):
    saved = builder(shared_server, HORROR).press("Edit: Horror").press("Save fighter", {"hp": "12"})
    assert [member.hp for member in group_members(built(saved)[0])] == [12, 12]


def test_a_latecomer_to_an_old_school_fight_is_asked_about_before_he_is_misread(shared_server):
    fight = saved_fight(shared_server, OLD_SCHOOL, dice="typed")
    form = FormPage.at(shared_server, f"{fight.base}/fighter")
    asked = form.press("Save fighter", {"name": "Bo", "hp": "6", "ac": "5"})
    assert "Did you mean Descending AC?" in asked.text
    assert "enemy of everyone. The sides are Heroes and Rat." in asked.text
    assert "Did you mean Armor class" in asked.press("Save fighter", {"ac": "", "descending_ac": "15"}).text
    assert len(sheets_in(fight)) == 2

    asked.press("Save fighter", {"ac": "", "descending_ac": "5", "side": "heroes"})
    form = FormPage.at(shared_server, f"{fight.base}/fighter")
    assert form.value("side") == "Heroes"
    form.press("Save fighter", {"name": "Ooze", "hp": "6", "ac": "5", "side": ""}).press("Save fighter")
    assert [(each.side, each.armor_class) for each in sheets_in(fight)[2:]] == [("Heroes", 14), ("Ooze", 5)]


def test_saving_a_sheet_in_a_fight_keeps_the_damage_that_was_dealt_meanwhile(shared_server):
    fight = saved_fight(shared_server, OLD_SCHOOL, dice="typed")
    form = FormPage.at(shared_server, f"{fight.base}/fighter?number=0")
    fight.say("damage Edda 7")
    assert form.press("Save fighter", {"name": "Edda the Bold", "dr": "2/-"}).url.path == fight.base
    edda = sheets_in(fight)[0]
    assert (edda.name, edda.hp, edda.max_hp, len(edda.dr)) == ("Edda the Bold", 13, 20, 1)

    form = FormPage.at(shared_server, f"{fight.base}/fighter?number=1")
    assert "has been taken" in form.press("Save fighter", {"name": "Edda the Bold"}).text
    form.press("Save fighter", {"hp": "0"})
    assert (sheets_in(fight)[1].hp, sheets_in(fight)[1].max_hp) == (0, 3)


def test_a_ready_foe_joins_the_monsters_of_a_fight_at_one_press(shared_server):
    fight = saved_fight(shared_server, OLD_SCHOOL, dice="typed")
    assert (
        FormPage.at(shared_server, f"{fight.base}/foes").press("Add to the fight: Bear").url.path
        == fight.base
    )
    assert (sheets_in(fight)[-1].name, sheets_in(fight)[-1].side) == ("Bear", "Rat")


def test_latecomers_can_join_hidden_from_every_page(shared_server):
    fight = saved_fight(shared_server, OLD_SCHOOL, dice="typed")
    ambush = {"side": "Rat", "hidden": "yes"}
    FormPage.at(shared_server, f"{fight.base}/foes").press("Add to the fight: Wolf", ambush)
    form = FormPage.at(shared_server, f"{fight.base}/fighter")
    form.press("Save fighter", {"name": "Lurker", "hp": "6", "descending_ac": "5", **ambush})
    box = FormPage.at(shared_server, f"{fight.base}/import")
    review = box.press("Read it", {"text": "Name,HP,AC\nSpy,5,14\nThief,5,14"})
    review.press("Add to the fight: Spy", ambush).press("Edit first: Thief").press("Save fighter")
    assert Referee.read(fight.journal).state.hidden == {2, 3, 4, 5}
