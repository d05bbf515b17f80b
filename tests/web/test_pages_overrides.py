"""The game master can overrule the fight with forms."""

# ruff: noqa: F811 (fixtures are imported, then named as arguments)

import pytest
from playwright.sync_api import expect
from web.browser import chromium, open_page  # noqa: F401
from web.fight_pages import begin, press, sparring  # noqa: F401


@pytest.fixture
def table(begin):
    return begin(sparring(hp=20), "15", "8")


def adjust(page, name, tab):
    press(page, f"Adjust {name}")
    page.get_by_role("radio", name=tab).check()


def referee(page, what):
    press(page, "Referee")
    press(page, what)


def submit(page, name):
    """Submits by keyboard, which does not wait out a double tap."""
    page.get_by_role("button", name=name, exact=True).press("Enter")
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_a_fighters_hit_points_conditions_and_modifiers_can_be_overridden(table):
    page, rook = table.page, table.page.locator("#card-1")
    for amount, button, left in (("7", "Damage", "13/20"), ("2", "Heal", "15/20")):
        adjust(page, "Rook", "Health")
        page.fill("#points-amount", amount)
        submit(page, button)
        expect(rook).to_contain_text(left)

    adjust(page, "Rook", "Conditions")
    page.select_option("#set-condition", "held")
    page.select_option("#set-others", label="Mei")
    page.select_option("#set-move", "sleeper-hold")
    page.fill("#set-number", "2")
    submit(page, "Set condition")
    expect(page.locator("#card-0")).to_contain_text("Sleeper Hold, 2 of 3")
    adjust(page, "Rook", "Conditions")
    submit(page, "Clear held")
    expect(rook).not_to_contain_text("held")

    adjust(page, "Rook", "Modifiers")
    page.fill("#modifier-amount", "-2")
    page.select_option("#modifier-to", "ac")
    page.fill("#modifier-note", "mud")
    submit(page, "Add modifier")
    expect(rook).to_contain_text("-2 ac mud")


def test_a_refused_sheet_keeps_what_was_typed_and_marks_the_field(table):
    page = table.page
    adjust(page, "Rook", "Sheet")
    expect(page.locator("#edit-ac")).to_have_value("12")
    page.fill("#edit-name", "Raven")
    page.fill("#edit-ac", "tough")
    press(page, "Save sheet")
    expect(page.locator("[aria-invalid]")).to_have_id("edit-ac")
    expect(page.locator("#edit-ac")).to_be_focused()
    page.fill("#edit-ac", "18")
    submit(page, "Save sheet")
    expect(page.locator("#card-1")).to_contain_text("Raven")
    expect(page.locator("#card-1 .numbers")).to_contain_text("AC18")


def test_an_update_spares_the_open_dialog_the_focus_and_what_is_half_typed(table):
    page = table.page
    adjust(page, "Rook", "Sheet")
    page.fill("#edit-name", "Rav")
    table.say("damage Rook 3", "order Rook", "add Dog hp=6 ac=13 side=Rook", "kick Rook")
    page.keyboard.type("en")
    expect(page.locator("#edit-name")).to_have_value("Raven")
    expect(page.locator("#adjust-fighter")).to_have_value("1")
    expect(page.locator("#edit-hp")).to_have_value("17")


def test_fighters_can_be_added_reordered_and_removed(table):
    page, names = table.page, table.page.locator("#cards h3")
    referee(page, "Add a fighter")
    for key, value in {"name": "Dog", "side": "Rook", "hp": "6", "ac": "13"}.items():
        page.fill(f"#add-{key}", value)
    submit(page, "Add to the fight")
    expect(names).to_have_count(3)
    page.keyboard.press("a")
    page.select_option("#copy-kind", label="Dog")
    submit(page, "Add one more")
    referee(page, "Change the order")
    page.check("#order-2 input")
    page.check("#order-1 input")
    submit(page, "Set the order")
    adjust(page, "Mei", "Sheet")
    submit(page, "Remove fighter")
    expect(names).to_have_text(["Dog", "Rook", "Dog 2"])


def test_the_game_master_can_reroll_spend_a_turn_and_end_the_fight(table):
    page = table.page
    table.say("kick", "2")
    referee(page, "Reroll")
    submit(page, "Roll again")
    expect(page.locator("#prompt")).to_contain_text("Mei's attack")
    table.say("3")
    press(page, "Something else")
    page.fill("#other-note", "throws a stool")
    page.select_option("#other-effect", "damage")
    page.select_option("#other-fighter", label="Mei")
    page.fill("#other-amount", "4")
    submit(page, "Spend the turn")
    expect(page.locator("#card-0")).to_contain_text("16/20")
    referee(page, "End the fight")
    page.select_option("#finish-winner", "Rook")
    submit(page, "End it now")
    expect(page.locator("#prompt")).to_have_text("The fight is called for Rook")


def test_a_side_handed_to_the_program_plays_by_itself(table):
    press(table.page, "Referee")
    table.page.select_option("#plays-0", "basic")
    expect(table.page.locator("#card-0")).to_contain_text("Program: basic")
    expect(table.page.locator("#prompt")).to_contain_text("Rook")
