"""docs/rules.md prints the same numbers as the rulebook."""

import re
from pathlib import Path

from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.rulebook.rulings import RULINGS, Rulings

PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
BOOK = builtin("martial-arts")
EFFECT_WORDS = {
    "prone": "prone",
    "hold": "hold",
    "sleep": "sleep",
    "hurt-arm": "hurt arm",
    "end-grapple": "ends the grapple",
    "step": "step",
}


def table(*heading):
    """The rows under the heading that begins with these cells, each by its first cell."""
    lines = re.search(rf"^\| {re.escape(' | '.join(heading))} \|.*\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)[1]
    rows = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines.splitlines()]
    return {first: rest for first, *rest in rows}


def signed(number):
    return "none" if number is None else f"{number:+}" if number else "0"


def effects_in(cell):
    return {effect for effect, words in EFFECT_WORDS.items() if words in cell}


def test_the_move_table_agrees_with_the_rulebook():
    printed = table("move", "name", "family")
    assert set(printed) == {"punch", *BOOK.feats["martial-artist"].grants}
    for key, (*cells, result) in printed.items():
        move = BOOK.moves[key]
        damage = signed(move.damage) + (" a count" if "hold" in move.effects else "")
        assert cells == [move.name, move.family, move.height or "", signed(move.attack), damage]
        assert effects_in(result) == {*move.effects, *move.finish}
        assert re.findall(r"\dd\S+", result) == ([str(move.sleep)] if move.sleep else [])


def test_the_counter_table_agrees_with_the_rulebook():
    printed = {
        key: [*cells, effects_in(result)] for key, (*cells, result) in table("counter", "name").items()
    }
    assert printed == {
        key: [row.name, row.family, row.height or "", signed(row.roll), signed(row.damage), set(row.effects)]
        for key, row in BOOK.counters.items()
    }


def test_the_block_table_agrees_with_the_rulebook():
    assert {key: cells[1:] for key, cells in table("block", "against").items()} == {
        key: [signed(row.roll), signed(row.reflex), signed(row.specialized)]
        for key, row in BOOK.blocks.items()
    }


def test_the_size_table_agrees_with_the_rulebook():
    assert table("size", "attack and touch AC") == {
        key: [signed(row.attack), signed(row.grapple), str(row.unarmed)] for key, row in BOOK.sizes.items()
    }


def test_every_feat_and_every_ruling_has_a_row():
    assert set(table("feat", "requires")) == {feat.name for feat in BOOK.feats.values()}
    assert set(table("ruling")) == set(Rulings().written())


def test_every_ruling_is_printed_with_its_default_and_its_other_values():
    for key, (_, default, others) in table("ruling").items():
        ruling, usual = RULINGS[key], Rulings().written()[key]
        assert default.partition("`")[0] == str(usual)
        assert all(word in others for word in ruling.words if word != usual)
        assert not ruling.number or f"{ruling.numbers[0]} to {ruling.numbers[-1]}" in others


def test_every_rule_set_has_a_row():
    unlinked = re.sub(r"\(.*?\)", "", " ".join(table("rule set")))
    assert set(re.findall(r"[\w-]+", unlinked)) == set(BUILTIN)
