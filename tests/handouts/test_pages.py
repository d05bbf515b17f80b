"""What the reference and the cards say. Every number here is worked out by hand."""

import re
from typing import get_args

import pytest
from web.browser import chromium  # noqa: F401

from hiptoss import Fighter, Scenario, handout, load_scenario
from hiptoss.handouts.cards import cards
from hiptoss.handouts.reference import reference
from hiptoss.rulebook import BUILTIN, builtin, words
from hiptoss.rulebook.merge import merged
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.rulebook.vocabulary import MoveEffect, Need

FEATS = ["Martial Artist", "Move Focus (throw)", "Move Specialization (hold)", "Counter Focus (throw)"]
ANA = Fighter(name="Ana", hp=12, ac=15, base_attack=6, str=16, dex=15, reflex=5, feats=FEATS)


def under(rules="martial-arts", **rulings):
    return merged(builtin(rules), {"rulings": rulings})


def figures(book, fighter=ANA):
    return {card.name: dict(card.figures) for card in cards(fighter, book).cards}


def test_a_card_has_each_attack_of_the_turn_and_its_damage():
    found = figures(under())
    assert found["Hiptoss"] == {"Roll": "+9 / +4", "Damage": "1d6+5"}
    assert found["Grab"] == {"Touch": "+9 / +4", "Check": "+9 / +4", "Damage": "1d6+3"}
    assert not {"Attack", "Squeeze", "Wait"} & found.keys()


def test_a_holds_card_follows_the_rulings():
    assert figures(under())["Fireman's Carry"] == {"Roll": "+7 / +2", "Damage": "1d6+7, 1d6+9, 1d6+11"}
    assert figures(under(firemans_bonus="attack", hold_rounds=2))["Fireman's Carry"] == {
        "Roll at count 1": "+9 / +4",
        "Roll at count 2": "+11 / +6",
        "Damage": "1d6+5",
    }


def test_blocks_use_the_best_base_and_counters_the_lowest_less_height():
    replies, counters = cards(ANA, under()).tables
    assert ("Hiptoss", "+6", "d20-1", "Flip Landing +3, Hip Toss +2, Arm Stretch +2") in replies.rows
    assert ("Hip Toss", "1d6+5", "foe falls prone") in counters.rows


def test_a_routine_has_a_card_for_each_weapon():
    wolf = Fighter(name="Wolf", hp=9, ac=12, base_attack=3, routine=["2 claws 1d4", "bite 1d6 x3 bonus -5"])
    found = figures(under(), wolf)
    assert found["Attack: claws"] == {"Roll": "+3 / +3", "Damage": "1d4", "Critical": "20, ×2"}
    assert found["Attack: bite"] == {"Roll": "-2", "Damage": "1d6", "Critical": "20, ×3"}


def test_a_pile_is_rolled_once_a_turn_and_a_holder_costs_one():
    found = figures(under("combined"))
    assert (found["Pile"], found["Break free"]) == ({"Roll": "+9", "Damage": "1"}, {"Roll": "+8"})


def test_star_wars_cards_have_vitality_wounds_and_defense():
    page = cards(ANA.edited({"vitality": 30}), builtin("martial-arts-starwars"))
    assert page.figures[:3] == [("Vitality", "30"), ("Wounds", "12"), ("Defense", "15")]


@pytest.mark.parametrize("name", RULINGS)
def test_every_value_of_every_ruling_shows_on_the_reference(name):
    values = [*RULINGS[name].words, *([1, 2] if RULINGS[name].number else [])]
    assert len({str(reference(under("combined", **{name: value}))) for value in values}) == len(values)


def test_every_need_and_effect_has_its_words():
    assert (set(words.NEEDS), set(words.EFFECTS)) == (set(get_args(Need)), set(get_args(MoveEffect)))


def test_names_stay_text():
    name = "<b>O'Mal</b> | *Co*"
    fight = Scenario(
        fighters=[ANA.edited({"name": name}), ANA], house_rules={"moves": {"kick": {"name": name}}}
    )
    for who in (None, name):
        assert "<b>" not in handout(fight, who)
        assert "&lt;b&gt;O&#39;Mal" in handout(fight, who)
        assert r"\<b\>O'Mal\</b\> \| \*Co\*" in handout(fight, who, format="markdown")


@pytest.mark.parametrize("rules", BUILTIN)
def test_a_handout_gives_credit_and_needs_no_other_file(rules):
    for page in (handout(rules), handout(rules, ANA)):
        assert "Chicagowiz" in page
        assert not re.search(r"href=|src=|url\(|<script", page)


@pytest.mark.parametrize("about", ["1. Be fair", "10. Be fair", "2024) Be fair", "7."])
def test_a_number_that_begins_the_rules_about_makes_no_list_in_markdown(about):
    line = handout(
        Scenario(fighters=[ANA, ANA.edited({"name": "Bo"})], house_rules={"about": about}), format="markdown"
    ).splitlines()[2]
    assert line == about.replace(".", r"\.").replace(")", r"\)")


def test_no_note_says_that_every_critical_hit_doubles():
    assert "double" not in handout("d20", ANA.edited({"weapon": "axe 1d8 x3", "feats": []}))


def test_nothing_runs_off_the_side_of_a_small_phone(chromium):  # noqa: F811
    tab = chromium.new_page(viewport={"width": 320, "height": 568})
    for page in (handout("combined"), handout("duel", "Mei")):
        tab.set_content(page)
        assert (
            max(tab.locator("td").evaluate_all("tds => tds.map(td => td.getBoundingClientRect().right)"))
            <= 320
        )


def test_every_reference_and_a_martial_artists_cards_print_on_one_sheet(chromium):  # noqa: F811
    pages = [
        *map(handout, BUILTIN),
        handout("duel", "Mei"),
        handout(load_scenario("duel").under("combined"), "Mei"),
    ]
    tab = chromium.new_page()
    for page in pages:
        tab.set_content(page)
        sheets = [len(re.findall(rb"/Type /Page\b", tab.pdf(format=paper))) for paper in ("A4", "Letter")]
        assert sheets == [1, 1], tab.title()
