"""Who plays a side goes by the side itself, whatever it is called."""

from hiptoss import Fight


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
