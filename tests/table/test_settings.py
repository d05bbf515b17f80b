"""Who plays a side goes by the side itself, whatever it is called."""

from hiptoss import Fight
from hiptoss.table.answers import Configure


def played(fight):
    return fight._referee.settings.auto


def test_the_program_goes_on_playing_a_side_that_is_renamed(fight_of, say, tmp_path):
    with fight_of("Ana", "Bo", auto="Bo", save=tmp_path / "f.jsonl") as fight:
        assert "Bo: Punch" in say(fight, "edit Bo side=Ogres", "end")
    with Fight.resume(tmp_path / "f.jsonl", dice="rolled") as fight:
        assert played(fight) == {"Ogres": "basic"}
        say(fight, "undo", "undo")
        assert played(fight) == {"Bo": "basic"}


def test_one_who_changes_sides_does_not_take_his_player_with_him(fight_of, say):
    fight = fight_of("Ana", {"name": "Bo", "side": "Mob"}, {"name": "Cy", "side": "Mob"}, auto="Mob")
    say(fight, "edit Bo side=Loners")
    assert played(fight) == {"Mob": "basic"}
    say(fight, "edit Cy side=Ana")
    assert played(fight) == {}


def test_a_latecomers_side_is_forgotten_when_he_is_undone(fight_of, say, tmp_path):
    with fight_of("Ana", "Bo", save=tmp_path / "f.jsonl") as fight:
        say(fight, "add Dog hp=6 ac=13")
    with Fight.resume(tmp_path / "f.jsonl", auto="Dog") as fight:
        fight.undo()
    with Fight.resume(tmp_path / "f.jsonl", dice="rolled") as fight:
        assert played(fight) == {}


def test_handing_the_last_side_to_the_program_can_be_undone(fight_of, tmp_path):
    with fight_of("Ana", "Bo", auto="Bo", save=tmp_path / "f.jsonl") as fight:
        fight._referee.answer(Configure(auto={"Ana": "basic"}))
        winner = fight.winner
    with Fight.resume(tmp_path / "f.jsonl") as fight:
        fight.undo()
        assert (played(fight), fight.question[:2]) == ({"Bo": "basic"}, ("move", "Ana"))
        fight.redo()
        assert fight.winner == winner is not None


def test_a_change_of_dice_in_the_middle_of_a_move_can_be_undone(fight_of, say):
    fight = fight_of("Ana", "Bo")
    say(fight, "punch", 15)
    fight._referee.answer(Configure(dice="rolled"))
    assert "Reroll" in say(fight, "reroll")
    say(fight, "undo", "undo")
    assert (fight._referee.settings.dice, fight.question.dice) == ("typed", "1d3")


def test_a_change_that_changes_nothing_leaves_nothing_to_undo(fight_of):
    referee = fight_of("Ana", "Bo")._referee
    referee.answer(Configure(dice="typed", auto={"all": None}))
    assert not referee.history.to_undo()


def test_the_program_says_why_it_waits_when_an_undo_leads_to_its_question(fight_of, say):
    fight = fight_of("Ana", "Bo")
    say(fight, "end", "end")
    fight._referee.configure(auto={"Bo": "basic"})
    fight.undo()
    assert fight._referee.paused == "The program plays Bo, but waits after an undo."
    fight._referee.run_on()
    assert (fight._referee.paused, fight.active) == (None, "Ana")
