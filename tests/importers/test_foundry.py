"""Foundry VTT exports of invented actors."""

import json

import pytest

from hiptoss import Fighter
from hiptoss.importers import ImportOptions, read_fighters


def item(kind, name, **system):
    return {"type": kind, "name": name, "system": system}


def ose_actor(*items, kind="monster", **changes):
    system = {
        "hp": {"hd": "3d8 + 1", "value": 14, "max": 14},
        "ac": {"value": 6},
        "aac": {"value": 13},
        "thac0": {"value": 16, "bba": 3},
    }
    return {"name": "Mire Hound", "type": kind, "system": system | changes, "items": list(items)}


def d35e_actor(*items, hp=30):
    attributes = {
        "ac": {"normal": {"total": 15}, "touch": {"total": 10}, "flatFooted": {"total": 14}},
        "hp": {"value": hp, "max": 30},
        "savingThrows": {"ref": {"total": 2}},
        **{key: {"total": total} for key, total in {"hd": 4, "bab": 3, "cmb": 11, "init": 1}.items()},
    }
    abilities = {"str": {"total": 18}, "dex": {"total": 12}, "con": {"total": 0}}
    system = {"attributes": attributes, "abilities": abilities, "traits": {"size": "lg"}}
    return {"name": "Peat Hulk", "type": "npc", "system": system, "items": list(items)}


def attack(name, dice, *, times=1, threat=20, **system):
    ability = {"attack": "str", "damage": "str", "damageMult": times, "critRange": threat, "critMult": 2}
    usual = {"actionType": "mwak", "attackType": "natural", "damage": {"parts": [[dice, "B"]]}}
    return item("attack", name, ability=ability, **usual | system)


def one(actor, **options):
    (found,) = read_fighters(json.dumps(actor), options=ImportOptions(**options))
    return found


def said(found, basis):
    return " ".join(f"{remark.key}: {remark.text}" for remark in found.remarks if remark.basis == basis)


def strikes(found):
    sheet = Fighter.from_dict(found.keys)
    return [(weapon.name, str(weapon.damage), weapon.bonus) for weapon in sheet.routine or [sheet.weapon]]


EXPORTS = {
    "one a line": lambda actors: "\n".join(map(json.dumps, actors)),
    "a list": lambda actors: json.dumps(actors, indent=2),
    "before foundry 10": lambda actors: json.dumps(actors).replace('"system"', '"data"'),
    "utf-16": lambda actors: json.dumps(actors, indent="\t").replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_every_kind_of_export_gives_the_stored_totals(export):
    hound, hulk = read_fighters(EXPORTS[export]([ose_actor(), d35e_actor()]))
    assert hound.keys == {
        "name": "Mire Hound", "size": "medium", "level": 3, "hp": 14,
        "ac": 13, "descending_ac": 6, "thac0": 16, "base_attack": 3,
        "saves": {"death": 12, "wands": 13, "paralysis": 14, "breath": 15, "spells": 16},
    }  # fmt: skip
    assert hulk.keys == {
        "name": "Peat Hulk", "size": "large", "level": 4, "hp": 30, "ac": 15, "touch_ac": 10,
        "flat_footed_ac": 14, "base_attack": 3, "grapple_bonus": 11, "reflex": 2, "initiative": 1,
        "str": 18, "dex": 12,
    }  # fmt: skip
    assert (hound.game, hulk.game) == ("old-school", "d20")


def test_a_score_stored_as_zero_is_missing():
    assert "con:" in said(one(d35e_actor()), "missing")


def test_a_wounded_actor_keeps_his_wounds():
    keys = one(d35e_actor(hp=12)).keys
    assert (keys["hp"], keys["max_hp"]) == (12, 30)


@pytest.mark.parametrize("actor", [ose_actor, d35e_actor])
def test_items_that_are_only_ids_are_said_to_be_missing(actor):
    assert "does not hold his" in said(one(actor("a1b2c3d4")), "missing")


def test_a_d35e_weapon_adds_up_its_size_strength_and_magic():
    maul = attack(
        "Maul", "sizeRoll(1, 8, @size, @critMult)", times=1.5, threat="19", attackType="weapon", enh=1
    )
    found = one(
        d35e_actor(attack("Slam", "1d6"), maul, item("feat", "Improved Grapple"), item("feat", "Cleave"))
    )
    assert strikes(found) == [("Maul", "2d6+7", 1)]
    assert found.keys["weapon"]["threat"] == 19
    assert found.keys["feats"] == ["Improved Grapple"]
    assert found.keys["weapon"]["kinds"] == ["bludgeoning", "magic"]
    assert [(weapon["name"], weapon["damage"]) for weapon in found.keys["weapons"]] == [("Slam", "1d6+4")]
    assert found.keys["notes"] == ["feats: Cleave"]


@pytest.mark.parametrize(("feats", "penalty"), [([], -5), ([item("feat", "Multiattack")], -2)])
def test_secondary_natural_attacks_follow_the_primary_at_a_penalty(feats, penalty):
    bite, claw = (
        attack("Bite", "1d8", primaryAttack=False),
        attack("Claw", "1d6", attackParts=[["", "Second"]]),
    )
    assert strikes(one(d35e_actor(bite, claw, *feats))) == [("Claw", "1d6+4", 0)] * 2 + [
        ("Bite", "1d8+2", penalty)
    ]


def test_a_formula_that_only_foundry_can_work_out_is_not_guessed():
    found = one(d35e_actor(attack("Slam", "(@level)d6")))
    assert "weapon:" in said(found, "missing")
    assert found.keys["notes"] == ["slam: (@level)d6"]


def test_an_ose_routine_is_the_attacks_of_one_color():
    found = one(
        ose_actor(
            item("weapon", "Spit", damage="1d4", missile=True, melee=False, pattern="red"),
            item("weapon", "Claw", damage="1d4", pattern="green", counter={"max": 2}),
            item("weapon", "Bite", damage="1d8", pattern="green", bonus=1),
            item("weapon", "Trample", damage="2d8", pattern="yellow"),
        )
    )
    assert strikes(found) == [("Claw", "1d4", 0), ("Claw", "1d4", 0), ("Bite", "1d8", 1)]
    assert [(each["name"], "ranged" in each) for each in found.keys["weapons"]] == [
        ("Spit", True),
        ("Trample", False),
    ]


def test_an_ose_monster_has_its_saves_morale_and_abilities():
    saves = {
        name: {"value": str(9 + at)}
        for at, name in enumerate(["death", "wand", "paralysis", "breath", "spell"])
    }
    found = one(
        ose_actor(
            item("weapon", "Claw", damage="1d4", save="paralysis"),
            item("ability", "Paralysis", save="paralysis", description="<p>For 1d4 rounds.</p>"),
            item("ability", "Cold immunity", description="<p>Unharmed by @UUID[x.y]{cold}.</p>"),
            saves=saves,
            details={"morale": "9"},
        )
    )
    sheet = Fighter.from_dict(found.keys)
    assert (sheet.saves, sheet.morale, sheet.immune, sheet.unarmed) == (
        (9, 10, 11, 12, 13),
        9,
        ("cold",),
        False,
    )
    assert sheet.weapon.on_hit.to_text() == "paralyzed for 1d4, paralysis 11"
    assert sheet.notes == ("Paralysis: For 1d4 rounds.",)


@pytest.mark.parametrize("plate", [(3, 10), (9, 16), (3, 16)])
@pytest.mark.parametrize("shield", [(1, 10), (9, 1), (1, 1)])
def test_ose_armor_counts_by_the_form_that_was_filled_in(plate, shield):
    worn = [
        item("armor", kind, type=kind, equipped=True, ac={"value": down}, aac={"value": up})
        for kind, (down, up) in (("heavy", plate), ("shield", shield))
    ]
    assert one(ose_actor(*worn, kind="character", ac={"value": 0}, aac={"value": 0})).keys["ac"] == 17


def test_an_ose_size_is_assumed_until_it_is_given():
    assert "--size" in said(one(ose_actor()), "assumed")
    assert one(ose_actor(), size="small").keys["size"] == "small"


def test_a_form_that_was_never_filled_in_does_not_hide_the_other():
    sheet = Fighter.from_dict(one(ose_actor(aac={"value": 0}, thac0={"value": 16, "bba": 0})).keys)
    assert (sheet.armor_class, sheet.attack_base) == (13, 3)


def test_an_ose_character_has_the_armor_that_he_wears():
    mail = item("armor", "Mail", type="heavy", equipped=True, aac={"value": 14})
    shield = item("armor", "Shield", type="shield", equipped=True, aac={"value": 1})
    spare = item("armor", "Plate", type="heavy", equipped=False, aac={"value": 16})
    keys = one(ose_actor(mail, shield, spare, kind="character", scores={"dex": {"value": 13}})).keys
    assert (keys["ac"], keys["descending_ac"]) == (16, 3)


def test_an_actor_of_another_system_is_refused_by_its_name():
    found = one(d35e_actor() | {"_stats": {"systemId": "pf1"}})
    assert '"pf1"' in found.obstacles[0].cause


def test_a_broken_line_is_named_and_does_not_lose_the_others():
    whole = json.dumps(ose_actor())
    creatures = read_fighters("\n".join([whole, whole[:-30], whole]))
    assert [(found.line, bool(found.obstacles)) for found in creatures] == [(1, False), (2, True), (3, False)]


@pytest.mark.parametrize("junk", [None, "x", [], [None], {"value": []}, 1e400, True])
def test_a_value_of_the_wrong_type_is_an_obstacle(junk):
    assert one(ose_actor(junk, hp={"value": junk, "hd": junk})).obstacles


def test_a_d35e_actor_has_his_defenses():
    actor = d35e_actor(attack("Slam", "1d6"))
    actor["system"]["attributes"] |= {"creatureType": "construct", "sr": {"total": 14}}
    actor["system"]["traits"] |= {"regen": 3, "di": {"value": ["cold"]}, "dv": {"value": ["sonic"]}}
    either = [{"uid": uid, "value": 10, "or": True} for uid in ("good", "coldiron")]
    energies = [{"uid": "energy-acid", "value": 5}, {"uid": "energy-fire", "lethal": True}]
    actor["system"] |= {"combinedDR": {"any": 2, "types": either}, "combinedResistances": energies}
    keys = one(actor).keys
    assert (keys["dr"], keys["resist"]) == (["2/-", "10/good or cold iron"], {"acid": 5})
    assert (keys["regeneration"], keys["dead_at"]) == ("3/fire", 0)
    assert {"cold", "criticals"} <= set(keys["immune"])
    assert keys["notes"] == ["SR 14", "vulnerable to sonic"]


def test_a_d35e_attack_has_its_further_damage_and_its_effects():
    parts = {"parts": [["1d8", "P"], ["1d6", "Fire"]]}
    text = {"value": "<p>Injury, <b>Fortitude</b> DC 14, initial damage 1d4 Dex.</p>"}
    poison = item("feat", "Poison (Ex)", featType="racial", description=text)
    sling = attack("Sling", "1d4", actionType="rwak", attackType="weapon")
    keys = one(
        d35e_actor(attack("Bite", "", damage=parts, effectNotes="Plus Trip and Poison"), poison, sling)
    ).keys
    (bite,) = keys["routine"]
    assert (bite["extra"], bite["trip"], bite["on_hit"]["dc"]) == ("1d6 fire", True, 14)
    assert [(weapon["name"], weapon["ranged"]) for weapon in keys["weapons"]] == [("Sling", True)]
