"""A designer changes a number, and looks again."""

import pytest

from hiptoss import load_scenario, solve

HARD = 'extends = "{}"\n[moves.punch]\ndamage = 9\n'


def test_a_fight_is_solved_under_other_rules_without_being_edited(hiptoss):
    (hard := hiptoss.folder / "hard.toml").write_text(HARD.format("d20"))
    fight = load_scenario(hiptoss.folder / hiptoss.scuffle())
    found = hiptoss.json("solve", "fight.json", "--rules", "hard.toml")["win"]
    assert found == pytest.approx(solve(fight.under(str(hard))).win) != solve(fight).win


def test_cards_are_printed_again_under_other_rules(hiptoss):
    (hiptoss.folder / "hard.toml").write_text(HARD.format("martial-arts"))
    cards, page = ("handout", hiptoss.scenario(), "Ana", "--out", "ana.md"), hiptoss.folder / "ana.md"
    hiptoss(*cards)
    assert "+9" not in page.read_text(encoding="utf-8")
    hiptoss(*cards, "--rules", "hard.toml", "--replace")
    assert "+9" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(("out", "why"), [("fight.toml", "never overwritten"), ("ana.pdf", "writes no PDF")])
def test_a_page_replaces_no_scenario_and_is_never_called_a_pdf(hiptoss, out, why):
    assert why in hiptoss("handout", hiptoss.scenario(), "--out", out, "--replace", status=2).stderr
    assert load_scenario(hiptoss.folder / "fight.toml").fighters
