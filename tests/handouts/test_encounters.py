"""Handouts show what a whole encounter adds, and only to those whom it concerns."""

from hiptoss import Fighter, Scenario, handout
from hiptoss.handouts.cards import cards
from hiptoss.handouts.reference import reference
from hiptoss.rulebook import builtin

GHOUL = Fighter(
    name="Ghoul",
    hp=13,
    ac=14,
    base_attack=2,
    str=14,
    dex=18,
    weapons=[
        "bite 1d6+2 plus 1d4 acid grab medium on hit (paralyzed for 1d4, fortitude 12)",
        "sling 1d4 ranged",
    ],
    actions="Howl: 2d6 sonic, shaken for 2, will 13 half, 3 targets, 1 use; Lick: heal 1d4, on self, free",
    dr="5/silver",
    dead_at=0,
    notes=["Fears bells"],
)


def by_name(book="d20"):
    return {card.name: card for card in cards(GHOUL, builtin(book)).cards}


def test_each_weapon_has_a_card_with_the_rules_figures_and_all_that_follows_a_hit():
    bite, sling = by_name()["Attack: bite"], by_name()["Attack: sling"]
    assert (dict(bite.figures)["Roll"], dict(sling.figures)["Roll"]) == ("+4", "+6")
    assert bite.text.startswith(
        "Plus 1d4 acid, grab up to medium, on a hit: paralyzed for 1d4, fortitude 12."
    )
    assert dict(by_name()["Squeeze"].figures)["Damage"] == "1d6+2"


def test_each_action_has_a_card_with_the_save_of_its_game():
    howl, lick = by_name()["Howl"], by_name()["Lick"]
    assert dict(howl.figures) == {
        "Damage": "2d6 sonic",
        "Save": "Will 13 for half",
        "Targets": "3 of your enemies",
        "Uses": "1",
    }
    assert howl.text == "Shaken for 2 rounds."
    assert (lick.kind, dict(lick.figures)) == ("free action", {"Heals": "1d4", "Targets": "yourself"})
    assert dict(by_name("group-grapple")["Howl"].figures)["Save"] == "Spells for half"


def test_cards_hold_his_defenses_and_the_conditions_that_he_gives():
    page = cards(GHOUL, builtin("d20"))
    abilities, conditions = page.tables
    assert abilities.rows == [("Damage reduction", "5/silver."), ("Note", "Fears bells")]
    assert conditions.rows == [
        ("Shaken", "-2 attack, -2 saves."),
        ("Paralyzed", "Cannot act, helpless and prone."),
    ]
    assert "kills at 0" in dict(page.notes)["Going out"]


def test_a_reference_has_the_conditions_of_its_rules():
    burning = {"conditions": {"burning": {"name": "On fire", "ac": -1, "forbids": ["grab"]}}}
    fight = Scenario(rules="d20", house_rules=burning, fighters=[GHOUL, GHOUL.edited({"name": "Other"})])
    page = handout(fight, format="markdown")
    assert "| On fire | -1 AC, no grab. |" in page
    assert "| Stunned | -2 AC, cannot act, off guard. |" in page


def test_a_reference_explains_only_what_its_fighters_have():
    def told(*sheets):
        page = reference(builtin("d20"), sheets)
        return {label for label, _ in page.notes} | {row[0] for row in page.tables[0].rows}

    assert told(GHOUL) - told() == {
        "Use",
        "Actions",
        "Saves",
        "Rounds of an effect",
        "Weapons",
        "Missiles",
        "After a hit",
        "A weapon that grabs",
        "Defenses",
    }
    assert not {"Bind", "Rescue"} & told(GHOUL)
