"""Each study gives what `solve` gives for its cells, one at a time."""

import csv
import io
from itertools import combinations
from pathlib import Path

import pytest

from hiptoss import HiptossError, lab, solve
from hiptoss.lab.rule_changes import changes_in_words
from hiptoss.lab.studies import feats
from hiptoss.rulebook import builtin
from hiptoss.rulebook.merge import merged
from hiptoss.sheets.house_rules import rules_from_text

pytestmark = pytest.mark.usefixtures("worked")

approx = pytest.approx

NO_GRAPPLING = {"grab": False}  # which leaves a martial artist few positions
# A balance report has a cell for each move and counter, so these leave only punches and kicks.
ONLY_STRIKES = {
    section: {key: False for key, row in rows.items() if row.family in ("grab", "throw", "tackle", "hold")}
    for section, rows in (("moves", builtin("judo").moves), ("counters", builtin("judo").counters))
}
ARTIST = {"feats": ["Martial Artist"]}
DRILLS = {
    "moves": {"grab": False},
    "feats": {
        "jab": {"name": "Jab", "bonuses": [{"to": "attack", "amount": 1}]},
        "guard": {"name": "Guard", "bonuses": [{"to": "ac", "amount": 2}]},
        "haymaker": {
            "name": "Haymaker",
            "needs": {"feats": ["jab"]},
            "bonuses": [{"to": "damage", "amount": 6}],
        },
        "improved-unarmed-strike": False,
        "improved-grapple": False,
    },
}


def wins(scenario, **how):
    return solve(scenario, **how).win["Ana"]


def values(result, key=None):
    return [row[key or result.measure].value for row in result.rows]


@pytest.mark.parametrize("how", [{}, {"rounds": 2}, {"tactics": "grappler", "until": "grappling:Bo"}])
def test_a_duels_hit_points_are_swept_in_one_solve(scuffle, worked, how):
    result = lab.sweep(scuffle(), {"Ana.hp": [9, 2], "bo.HP": "1..7:6"}, **how).run()
    direct = [solve(scuffle({"hp": a}, {"hp": b}), **how) for a in (9, 2) for b in (1, 7)]
    assert values(result) == approx([each.reached if "until" in how else each.win["Ana"] for each in direct])
    assert result.exact
    assert len(worked) == 1


def test_vitality_and_wounds_are_swept_in_one_solve(scuffle, worked):
    def fight(hp, vitality):
        armed = {"weapon": {"name": "knife", "damage": "1d4"}}
        rules = {"rules": "martial-arts-starwars", "house_rules": {"moves": {"grab": False}}}
        return scuffle({"hp": hp, "vitality": vitality}, {"vitality": 2, **armed}, **rules)

    result = lab.sweep(fight(5, 1), {"Ana.wounds": [3, 6], "Ana.vitality": [0, 4]}).run()
    assert values(result) == approx([wins(fight(hp, vitality)) for hp in (3, 6) for vitality in (0, 4)])
    assert len(worked) == 1


def test_a_level_brings_base_attack_and_hit_points(scuffle):
    result = lab.sweep(scuffle({"level": 2}), {"Ana.level": [1, 3]}).run()
    grown = [{"hp": 4, "base_attack": 1}, {"hp": 12, "base_attack": 3}]
    assert values(result) == approx([wins(scuffle(sheet)) for sheet in grown])
    assert "base attack" in result.notes[0]


def test_a_number_in_the_rules_is_swept_against_a_sheets(scuffle):
    result = lab.sweep(scuffle(), {"moves.punch.damage": "-1,2", "Ana.ac": [15]}).run()
    direct = [scuffle({"ac": 15}, house_rules={"moves": {"punch": {"damage": n}}}) for n in (-1, 2)]
    assert values(result) == approx([*map(wins, direct)])


def test_a_sweep_of_a_mob_plays_even_its_duel_with_basic_tactics(scuffle):
    def fight(count):
        return scuffle(bo={"count": count, "hp": 2}, rules="group-grapple")

    result = lab.sweep(fight(2), {"Bo.count": [1, 2]}).run()
    assert values(result, "win:Ana") == approx([wins(fight(n), tactics="basic") for n in (1, 2)])
    assert result.settings["Tactics"] == "basic"


def test_a_fight_past_the_solvers_reach_is_simulated_and_marked(scuffle, monkeypatch):
    monkeypatch.setattr("hiptoss.analysis.solver.exact.MAX_STATES", 1)
    fight = scuffle(bo={"hp": 2}, rules="group-grapple")
    result = lab.sweep(fight, {"Bo.count": [1, 2]}, fights=4000).run()
    duel, mob = (row["win:Ana"] for row in result.rows)
    monkeypatch.undo()
    truth = wins(scuffle(bo={"hp": 2, "count": 2}, rules="group-grapple"), tactics="basic")
    assert duel.exact
    assert mob.interval[0] < truth < mob.interval[1]
    assert not result.exact
    assert [line.count("~") for line in repr(result).splitlines()[2:4]] == [0, 2]
    assert [line.rsplit(",")[-1] for line in result.to_csv().splitlines()] == ["method", "exact", "simulated"]


def test_rules_are_compared_with_the_first_on_each_fight(scuffle, tmp_path):
    (tmp_path / "hard.toml").write_text('extends = "d20"\n[moves.punch]\ndamage = 3\n')
    fights = [scuffle({"hp": 12}), scuffle({"ac": 16})]
    result = lab.compare(fights, ["d20", "hard.toml"], folder=tmp_path).run()
    direct = [solve(fight.under(rules)) for fight in fights for rules in ("d20", str(tmp_path / "hard.toml"))]
    chances = [each.win["Ana"] for each in direct]
    assert values(result) == approx(chances)
    assert values(result, "rounds") == approx([each.rounds for each in direct])
    assert result.rows[2]["change"] is None
    assert result.rows[3]["change"].value == approx(chances[3] - chances[2])


def test_a_comparison_says_what_changed_and_how_much_more_it_is_used(scuffle):
    hard = {"name": "hard", "moves": {"punch": {"damage": 9}}}
    result = lab.compare(scuffle(), hard).run()
    [changed], used = result.changes, result.notes[-1]
    before, after = (
        sum(moves.get("punch", 0) for moves in solve(fight).moves.values())
        for fight in (scuffle(), scuffle(house_rules=hard))
    )
    assert changed == "Punch's damage goes from +0 to +9."
    assert repr(result).splitlines()[1] == changed
    assert (
        used == f"With hard, Punch is used {after:.2f} times in an average fight, in place of {before:.2f}."
    )


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"conditions": {"tipsy": {"ac": 2}}}, "The condition tipsy is added."),
        ({"families": {"drink": {}}}, "The family drink is added."),
        ({"conditions": {"prone": {"ac": -2}}}, "The condition prone's AC goes from -4 to -2."),
        ({"moves": {"kick": {"name": "Boot"}}}, "The move Kick is now called Boot."),
        ({"moves": {"kick": {"dice": "1d8"}}}, "Kick's dice goes from none to 1d8."),
        ({"moves": {"kick": {"effects": "prone"}}}, "Kick's effects: gains prone."),
        ({"moves": {"kick": {"on_hit": "shaken"}}}, "Now, when the move Kick lands, foe is shaken."),
        (
            {"counters": {"leg-trip": {"damage": False}}},
            "The counter Leg Trip's damage goes from +2 to none.",
        ),
        ({"dead_at": -5}, "The key dead_at goes from -10 to -5."),
    ],
)
def test_each_kind_of_change_is_told_as_a_sentence(changes, said):
    book = builtin("martial-arts")
    assert changes_in_words(book, merged(book, changes)) == [said]


@pytest.mark.parametrize(
    ("key", "values", "said"),
    [
        ("conditions.tipsy.ac", "1..2", 'no row "tipsy" under conditions'),
        ("moves.Hiptoss.damage", "1..2", 'Did you mean "medium-throw"'),
        ("moves.kick", "1..2", "like moves.kick.attack"),
        ("kick.damage", "1..2", "write moves.kick.damage"),
        ("Mei.str", "+1,+3", "looks like a modifier"),
    ],
)
def test_a_sweep_refuses_what_it_could_only_misread(key, values, said):
    with pytest.raises(HiptossError, match=said):
        lab.sweep("duel", {key: values})


def test_a_changed_move_that_nobody_uses_is_said_to_be_unused(scuffle):
    weak = {"name": "weak", "moves": {"pin": {"name": "Lock"}}}
    assert (
        lab.compare(scuffle(), weak).run().notes[-1]
        == "With or without weak, best play hardly ever uses Lock."
    )


def test_studies_of_one_fight_have_titles_of_their_own():
    studies = [
        *(lab.compare("goblins", rules) for rules in ("size=off", "held-ac=2")),
        *(lab.sweep("goblins", {"Goblin.count": span}) for span in ("1..3", "1..4")),
        lab.sweep("goblins", {"Goblin.count": "1..3"}, tactics={"Goblins": "grappler"}),
    ]
    assert len({study.title for study in studies}) == len(studies)


@pytest.mark.parametrize(("own", "files"), [("on", "off"), ("off", "on")])
def test_a_fights_ruling_overrides_a_files_and_the_comparison_says_so(scuffle, tmp_path, own, files):
    text = f'extends = "group-grapple"\nname = "mine"\n[rulings]\nsize = "{files}"\n'
    (tmp_path / "mine.toml").write_text(text)
    fight = scuffle(bo={"count": 2, "hp": 2, "size": "small"}, rules="group-grapple", rulings={"size": own})
    by_path, uploaded, forced = (
        lab.compare(fight, rules, folder=tmp_path, tactics="grappler").run()
        for rules in ("mine.toml", rules_from_text(text, "an upload"), f"mine.toml,size={files}")
    )
    assert (
        by_path.rows[1]["change"] == uploaded.rows[1]["change"] == lab.Figure(0.0) != forced.rows[1]["change"]
    )
    assert by_path.changes[0] == uploaded.changes[0]
    assert f"ruling size = {own} overrides size = {files}" in by_path.changes[0]
    assert "overrides" not in " ".join(forced.changes)


def test_house_rules_for_another_game_do_not_get_the_credit_for_it(scuffle, tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "d20"\n[moves.punch]\ndamage = 1\n')
    result = lab.compare(scuffle(rules="group-grapple"), "mine.toml", folder=tmp_path).run()
    assert result.rows[1]["rules"] == "d20 with mine.toml"
    assert 'begin the file with extends = "group-grapple"' in result.changes[0]
    assert result.changes[1:] == (
        "The whole rule set changes, from group-grapple to d20.",
        "Punch's damage goes from +0 to +1.",
    )


def test_a_sweep_of_a_mob_fits_the_start_to_each_size(scuffle):
    def fight(count, **start):
        return scuffle(bo={"count": count, "hp": 2}, rules="group-grapple", start=start)

    written = fight(2, order=["Bo 1", "Bo 2", "Ana"], prone=["Bo 2"], held={"Ana": ["Bo 1"]})
    one = fight(1, order=["Bo", "Ana"], held={"Ana": ["Bo"]})
    three = fight(3, order=["Bo 1", "Bo 2", "Bo 3", "Ana"], prone=["Bo 2"], held={"Ana": ["Bo 1"]})
    result = lab.sweep(written, {"Bo.count": "1..3"}).run()
    assert values(result, "win:Ana") == approx(
        [wins(each, tactics="basic") for each in (one, written, three)]
    )


@pytest.mark.parametrize(("score", "stays"), [("con", "hit points"), ("dex", "armor class")])
def test_a_sweep_of_a_score_says_what_does_not_follow_it(scuffle, score, stays):
    assert stays in lab.sweep(scuffle(), {f"Ana.{score}": [18]}).run().notes[0]


def test_one_ruling_is_compared_with_the_scenarios_own(scuffle):
    fight = scuffle(ARTIST, rules="martial-arts", house_rules={"moves": NO_GRAPPLING})
    result = lab.compare(fight, "replies-per-round=0").run()
    assert values(result) == approx([wins(fight), wins(fight.under(rulings={"replies-per-round": 0}))])


def test_a_feat_is_worth_the_difference_that_it_makes(scuffle):
    def chance(*feats):
        return wins(scuffle({"feats": feats}, house_rules=DRILLS))

    result = lab.feats(scuffle({"feats": ["Guard"]}, house_rules=DRILLS)).run()
    assert {row["feat"]: (row["status"], row["worth"].value) for row in result.rows} == {
        "Jab": ("open", approx(chance("Guard", "Jab") - chance("Guard"))),
        "Guard": ("taken", approx(chance("Guard") - chance())),
    }


@pytest.mark.parametrize(("few", "search"), [(100, "exhaustive"), (1, "not exhaustive")])
def test_a_build_respects_prerequisites_and_says_how_it_was_found(scuffle, monkeypatch, few, search):
    monkeypatch.setattr(feats, "FEW_BUILDS", few)
    legal = [pair for pair in combinations(("Jab", "Guard", "Haymaker"), 2) if "Jab" in pair]
    direct = {frozenset(pair): wins(scuffle({"feats": pair}, house_rules=DRILLS)) for pair in legal}
    result = lab.build(scuffle(house_rules=DRILLS), "Ana", feats=2).run()
    assert {frozenset(row["build"].split(", ")): row["win"].value for row in result.rows} == approx(direct)
    assert values(result) == sorted(values(result), reverse=True)
    assert result.settings["Search"].startswith(search)


def test_a_balance_report_bars_each_move_and_counter_to_one_fighter_alone(scuffle):
    def fight(**removed):
        # Bo is no martial artist, so a house rule that removes a kick or a counter touches Ana alone.
        changes = {section: rows | removed.get(section, {}) for section, rows in ONLY_STRIKES.items()}
        return scuffle(ARTIST, {"hp": 20}, rules="martial-arts", house_rules=changes)

    rows = {row["name"]: row for row in lab.balance(fight()).run().rows}
    whole, no_counters = solve(fight()), dict.fromkeys(("counter-punch", "over-shoulder"), False)
    assert rows["Kick"]["cost"].value == approx(whole.win["Ana"] - wins(fight(moves={"kick": False})))
    assert rows["Every counter"]["cost"].value == approx(whole.win["Ana"] - wins(fight(counters=no_counters)))
    assert rows["Kick"]["times"].value == approx(whole.moves["Ana"]["kick"])
    assert rows["Kick"]["share"].value == approx(
        whole.moves["Ana"]["kick"] / sum(whole.moves["Ana"].values())
    )
    assert rows["Escape"]["use"] == "never comes up"


def test_in_a_mirror_match_a_loss_is_not_the_other_fighters_too(scuffle):
    fight = scuffle(ARTIST, ARTIST, rules="martial-arts", house_rules=ONLY_STRIKES)
    costs = {row["name"]: row["cost"].value for row in lab.balance(fight, "Bo").run().rows}
    assert costs["Every counter"] > 0.01
    assert min(costs.values()) >= 0


def test_names_stay_text_in_a_spreadsheet_and_a_notebook(scuffle):
    fight = scuffle({"name": "=<b>João"}, title="@home")
    compared = lab.compare(fight, {"name": "-1", "moves": {"punch": {"attack": -1}}}).run()
    swept = lab.sweep(fight, {"=<b>João.attack_bonus": [-2]}).run()
    rows = list(csv.DictReader(io.StringIO(compared.to_csv().removeprefix("\ufeff"))))
    assert [rows[1][key] for key in ("fight", "rules", "side")] == ["'@home", "'-1", "'=<b>João"]
    assert float(rows[1]["change"]) == compared.rows[1]["change"].value
    assert [line[:3] for line in swept.to_csv().removeprefix("\ufeff").splitlines()] == ["'=<", "-2,"]
    assert "<b>" not in swept._repr_html_()


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        (lambda: lab.sweep("duel", {}), "one or two"),
        (lambda: lab.sweep("duel", {"Mei.hpp": [1]}), 'Did you mean "hp"'),
        (lambda: lab.sweep("duel", {"Zed.hp": [1]}), "Zed"),
        (lambda: lab.sweep("duel", {"hold-round": [1]}), "hold-rounds"),
        (lambda: lab.sweep("duel", {"hold-rounds": [99]}), "hold-rounds = 99"),
        (lambda: lab.sweep("duel", {"moves.kik.attack": [1]}), "kick"),
        (lambda: lab.sweep("duel", {"Mei.hp": "0..3"}), "Mei.hp = 0"),
        (lambda: lab.sweep("duel", {"Mei.hp": "1-9"}), "10..50"),
        (lambda: lab.sweep("duel", {"Mei.hp": ""}), "lacks a value"),
        (lambda: lab.sweep("duel", {"Mei.hp": [1.5]}), "whole numbers"),
        (lambda: lab.sweep("duel", {"Mei.hp": [1], "mei.hit-points": [2]}), "twice"),
        (lambda: lab.sweep("duel", {"Mei.hp": "1..999999999"}), "10,000"),
        (lambda: lab.sweep("duel", {"Mei.hp": "1..200", "Rook.hp": "1..200"}), "40,000 cells"),
        (lambda: lab.sweep("duel", {"Mei.hp": [5]}, fights=0), "give 1 to"),
        (lambda: lab.compare("duel", []), "the rules to try"),
        (lambda: lab.compare("duel", "criticals=never"), "criticals"),
        (lambda: lab.compare("duel", "my.toml", folder=None), "none can be opened"),
        (lambda: lab.feats("goblins"), "no feats"),
        (lambda: lab.build("duel", feats=0), "give 1 to"),
        (lambda: lab.balance("goblins"), "only for a duel"),
    ],
)
def test_bad_input_is_refused_before_any_work(plan, said):
    with pytest.raises(HiptossError) as refusal:
        plan()
    assert said in str(refusal.value)


def test_a_duel_too_large_for_best_play_is_refused_with_the_way_out(scuffle):
    with pytest.raises(HiptossError, match="fixed tactic"):
        lab.sweep(scuffle(bo={"hp": 9000}), {"Ana.hp": [9000]}).run()


@pytest.mark.parametrize("name", lab.__all__)
def test_every_public_name_is_in_the_manual(name):
    assert f"`{name}`" in (Path(__file__).parents[2] / "docs" / "lab.md").read_text(encoding="utf-8")
