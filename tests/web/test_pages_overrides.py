"""The game master can overrule the fight with forms."""

# ruff: noqa: F811 (fixtures are imported, then named as arguments)

import pytest
from playwright.sync_api import expect
from web.browser import chromium, open_page, serious_faults  # noqa: F401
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
    """Submits by keyboard, and waits for the dialog to close."""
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
    expect(rook).to_contain_text("-2 AC mud")


def test_a_sheet_is_edited_on_the_fighter_form(table):
    page = table.page
    press(page, "Adjust Rook")
    page.get_by_role("link", name="Sheet").click()
    page.get_by_label("Name", exact=True).fill("Raven")
    page.get_by_label("Armor class").fill("18")
    page.keyboard.press("Enter")
    expect(page.locator("#card-1")).to_contain_text("Raven")
    expect(page.locator("#card-1 .numbers")).to_contain_text("AC18")


def test_a_refused_form_keeps_what_was_typed_and_marks_the_field(table):
    page = table.page
    adjust(page, "Rook", "Health")
    page.fill("#points-amount", "2q6")
    press(page, "Damage", exact=True)
    expect(page.locator("[aria-invalid]")).to_have_id("points-amount")
    expect(page.locator("#points-amount")).to_be_focused()
    expect(page.locator("#points-amount")).to_have_value("2q6")


def test_an_update_spares_the_open_dialog_the_focus_and_what_is_half_typed(table):
    page = table.page
    adjust(page, "Rook", "Modifiers")
    page.fill("#modifier-note", "cov")
    table.say("set Rook prone", "order Rook", "add Dog hp=6 ac=13 side=Rook", "kick Rook")
    page.keyboard.type("er")
    expect(page.locator("#modifier-note")).to_have_value("cover")
    expect(page.locator("#adjust-fighter")).to_have_value("1")
    expect(page.get_by_role("button", name="Clear prone")).to_be_visible()


def test_a_form_is_never_turned_on_somebody_else(table):
    page = table.page
    table.say("add Dog hp=6 ac=13 side=Rook")
    adjust(page, "Rook", "Health")
    page.fill("#points-amount", "7")
    page.keyboard.press("Escape")
    adjust(page, "Dog", "Health")
    expect(page.locator("#points-amount")).to_have_value("")
    table.say("remove Dog")
    expect(page.locator("dialog[open]")).to_have_count(0)
    press(page, "Something else")
    table.say("end")
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#toast")).to_contain_text("moved on")


def test_fighters_can_be_copied_reordered_and_removed(table):
    page, names = table.page, table.page.locator("#cards h3")
    table.say("add Dog hp=6 ac=13 side=Rook", "add Dog hp=60")
    referee(page, "Add a fighter")
    page.select_option("#copy-like", label="Dog")
    submit(page, "Add one more")
    expect(page.locator("#card-4")).to_contain_text("6/6")
    referee(page, "Change the order")
    page.check("#order-2 input")
    page.check("#order-1 input")
    submit(page, "Set the order")
    press(page, "Adjust Mei")
    submit(page, "Remove")
    expect(names).to_have_text(["Dog", "Rook", "Dog 2", "Dog 3"])


def test_several_fighters_take_one_blast_a_timed_label_and_a_hiding_place(table):
    page = table.page
    table.say("add Orc hp=20 ac=13 side=Rook count=2")

    def adjust_orcs(tab):
        adjust(page, "Orc 1", tab)
        page.get_by_text("And others").click()
        page.check("#also-3 input")

    adjust_orcs("Health")
    page.fill("#points-amount", "3d6")
    page.get_by_text("Kind of damage, and a save").click()
    page.fill("#points-damage_kind", "fire")
    page.select_option("#points-save", "reflex")
    page.fill("#points-dc", "15")
    assert serious_faults(page) == []
    submit(page, "Damage")
    table.say("11", "19", "2")
    expect(page.locator("#card-2 .points, #card-3 .points")).to_contain_text(["15/20", "9/20"])

    adjust_orcs("Conditions")
    page.select_option("#set-condition", label="A label of your own")
    page.fill("#set-label", "on fire")
    page.fill("#set-rounds", "3")
    submit(page, "Set condition")
    expect(page.locator("#card-3")).to_contain_text("on fire (3 rounds)")
    adjust_orcs("Conditions")
    submit(page, "Clear on fire")
    expect(page.locator("#cards")).not_to_contain_text("on fire")

    adjust_orcs("Health")
    submit(page, "Hide")
    expect(page.locator("#mat .unseen")).to_have_count(2)
    adjust(page, "Rook", "Health")
    page.fill("#points-amount", "7")
    submit(page, "Temporary")
    expect(page.locator("#card-1")).to_contain_text("7 temporary hp")
    page.keyboard.press("x")
    page.keyboard.type("3d6\n")
    expect(page.locator("#prompt")).to_contain_text("Roll 3d6")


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


def test_a_side_handed_to_the_program_plays_by_itself_until_that_is_undone(table):
    press(table.page, "Referee")
    table.page.select_option("#plays-0", "basic")
    expect(table.page.locator("#card-0")).to_contain_text("Program: basic")
    expect(table.page.locator("#prompt")).to_contain_text("Rook")
    table.say("undo")
    expect(table.page.locator("#plays-0")).to_have_value("")
    expect(table.page.locator("#prompt")).to_have_text("What does Mei do?")
