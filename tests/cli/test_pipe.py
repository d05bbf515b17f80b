import pytest

PUNCH = "punch\n15\nnone\n3\n"  # Bo is left with 27


def hp(summary):
    return [fighter["hp"] for fighter in summary["fighters"].values()]


def test_each_roll_is_explained_and_the_end_of_input_says_where_the_fight_stands(hiptoss):
    out = hiptoss("play", hiptoss.scenario(), "--dice", "typed", typed=PUNCH).stdout
    assert "Ana's attack: d20 15 +4 base = 19 against AC 12: hit" in out
    assert "27/30" in out
    assert "Waiting for Bo's move" in out
    assert not (hiptoss.folder / "home").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_answers_are_read_however_the_file_was_saved(hiptoss, encoding):
    typed = "# a comment\r\n\r\ndamage Åsa 4\r\nquit\r\nnonsense".encode(encoding)
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert hp(hiptoss.json("play", hiptoss.scenario("Åsa"), typed=typed, env=ascii_locale)) == [26, 30]


def test_a_wrong_answer_names_its_line_and_the_earlier_ones_are_saved(hiptoss):
    arguments = ("play", hiptoss.scenario(), "--dice", "typed", "--save", "f.jsonl", "--json")
    done = hiptoss(*arguments, typed=f"{PUNCH}\nhiptoss\n", status=2)
    assert "line 6: a throw needs a grapple" in done.stderr
    assert done.stdout == ""
    assert hp(hiptoss.json("play", "f.jsonl")) == [30, 27]


def test_input_after_the_end_is_no_error_and_is_not_played(hiptoss):
    assert hiptoss.json("play", hiptoss.scenario(), typed="damage Bo 40\npunch\nundo\n")["winner"] == "Ana"


def test_undo_right_after_the_end_opens_the_fight_again(hiptoss):
    out = hiptoss("play", hiptoss.scenario(), typed="damage Bo 40\nundo\n").stdout
    assert "Taken back: Bo takes 40 damage" in out
    assert "Waiting for Ana's move" in out


def test_a_fight_that_the_program_plays_out_does_not_wait_for_input(hiptoss):
    with hiptoss.start("play", "duel", "--auto", "all", "--seed", "1") as process:
        assert b"Victory for" in process.stdout.read()
        assert process.wait() == 0


def test_one_seed_gives_one_fight(hiptoss):
    arguments = ("play", "goblins", "--auto", "Edda", "--auto", "goblins=grappler", "--seed", "7")
    out = hiptoss(*arguments).stdout
    assert "Grapple on Edda, with" in out
    assert hiptoss(*arguments).stdout == out


def test_dice_and_auto_can_be_changed_during_a_fight(hiptoss):
    typed = "auto Bo\nauto bo off\ndice typed\nend\npunch\n"
    prompt = hiptoss.json("play", hiptoss.scenario(), typed=typed)["prompt"]
    assert (prompt["kind"], prompt["fighter"]) == ("roll", "Bo")


def test_export_writes_the_wounds_and_never_overwrites(hiptoss):
    done = hiptoss("play", hiptoss.scenario(), typed="damage Bo 9\nexport a.toml\nexport a.toml\n", status=2)
    assert "line 3: a.toml exists already" in done.stderr
    assert hp(hiptoss.json("play", "a.toml")) == [30, 21]


def test_names_show_as_typed(hiptoss):
    names = ("[red]Åsa :smile:", "<b>O'Mal & Co</b>")
    out = hiptoss("play", hiptoss.scenario(*names), "--auto", "all", "--save", "f.jsonl").stdout
    assert f"{names[0]}: Punch on {names[1]}" in out
    markdown = hiptoss("log", "f.jsonl", "--markdown").stdout
    assert r"- \[red\]Åsa :smile:: Punch on \<b\>O'Mal \& Co\</b\>" in markdown
    assert "\n## Round 1\n" in markdown


def test_output_that_can_only_be_ascii_gets_plain_bars_and_escapes(hiptoss):
    out = hiptoss("play", hiptoss.scenario("Åsa"), env={"PYTHONIOENCODING": "ascii"}).stdout
    assert r"\xc5sa ########## 30/30" in out


def test_a_closed_pipe_ends_it_quietly(hiptoss):
    with hiptoss.start("play", "duel", "--auto", "all") as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_card_shows_hit_points_as_they_are_now_and_stays_out_of_the_json(hiptoss):
    typed = "damage Edda 5\nedit Edda str=18 notes=Owes money\nheal Edda 5\ntemp Edda 3\nstatus Edda\n"
    done = hiptoss("play", "goblins", "--dice", "typed", "--json", typed=typed)
    card = done.stderr.partition("temporary hit points")[2]
    assert "Owes money" in card
    assert "13 of 18" not in card
    assert "18/18" in card
    assert '"temp_hp": 3' in done.stdout
