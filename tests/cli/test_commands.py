from hiptoss import __version__, odds


def test_version_and_help_need_no_fight(hiptoss):
    assert hiptoss("--version").stdout == f"hiptoss {__version__}\n"
    assert "hiptoss play duel" in hiptoss().stdout


def test_a_mistake_in_a_scenario_is_status_2_and_names_the_file(hiptoss):
    (hiptoss.folder / "bad.toml").write_text('[[fighters]]\nname = "Ana"\nhp = 3\n')
    done = hiptoss("play", "bad.toml", status=2)
    assert "bad.toml" in done.stderr
    assert done.stdout == ""


def test_a_new_fight_can_be_played_under_house_rules_and_a_saved_one_keeps_its_own(hiptoss):
    (hiptoss.folder / "tame.toml").write_text('extends = "martial-arts"\nmoves.kick = false\n')
    state = hiptoss.json("play", "duel", "--rules", "tame.toml", "--seed", "3", "--save", "tame.jsonl")
    assert state["prompt"]["options"] == ["end", "grab", "punch"]
    assert "keeps its rules" in hiptoss("play", "tame.jsonl", "--rules", "d20", status=2).stderr


def test_odds_as_json_are_exact_fractions(hiptoss):
    replies = hiptoss.json("odds", "duel", "mei", "kick")["replies"]
    assert {reply: each["lands"] for reply, each in replies.items()} == {
        reply: str(each.lands) for reply, each in odds("duel", "Mei", "kick").items()
    }


def test_odds_with_no_move_compare_them_all(hiptoss):
    rows = [line.split() for line in hiptoss("odds", "duel", "Mei").stdout.splitlines()]
    assert ["Kick", "+6", "70%"] in [row[:3] for row in rows]
    assert ["Grab", "+6"] in [row[:2] for row in rows]


def test_a_fighter_in_the_place_of_the_move_is_the_target(hiptoss):
    moves = hiptoss.json("odds", "goblins", "Edda", "Goblin 3")["moves"]
    assert {move: each["target"] for move, each in moves.items()} == {
        "attack": "Goblin 3",
        "grapple": "Goblin 3",
    }


def test_the_odds_of_a_pile_name_who_joins(hiptoss):
    out = hiptoss("odds", "goblins", "Goblin 1", "grapple", "--with", "all").stdout
    assert "Grapple on Edda, with Goblin 2, Goblin 3 and Goblin 4" in out


def test_odds_load_nothing_that_only_play_needs(hiptoss):
    imported = hiptoss("odds", "duel", "Mei", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "hiptoss.table.advice.odds_queries" in imported
    for heavy in ("table.referee", "table.journal", "filelock", "prompt_toolkit"):
        assert heavy not in imported


def test_an_example_is_listed_and_copied_out_but_never_over_a_file(hiptoss):
    assert "tavern-brawl" in hiptoss("examples").stdout
    hiptoss("examples", "duel")
    assert "Mei" in (hiptoss.folder / "duel.toml").read_text()
    assert "never overwritten" in hiptoss("examples", "goblins", "duel.toml", status=2).stderr


def test_a_narrow_window_drops_no_column(hiptoss):
    out = " ".join(hiptoss("odds", "duel", "Mei", env={"COLUMNS": "40"}).stdout.split())
    assert "Kick Roll +6, Lands 70%, Deals 4.8" in out
    assert "Field Goal" in out


def test_odds_are_given_for_each_weapon_and_action(hiptoss):
    moves = hiptoss.json("odds", "beasts", "Tamsin")["moves"]
    hatchet = hiptoss.json("odds", "beasts", "Tamsin", "attack", "Bear", "--using", "hatchet")["replies"]
    assert moves["attack"]["replies"] != hatchet == moves["attack using hatchet"]["replies"]
    assert "use Sparks" in hiptoss.json("odds", "beasts", "Orrin")["moves"]
