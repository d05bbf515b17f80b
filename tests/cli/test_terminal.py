"""Through a real pseudo-terminal of 80 by 24."""

import re
import sys

import psutil
import pytest

from hiptoss import Fight

if sys.platform == "win32":
    pytest.skip("pexpect has no pseudo-terminals on Windows", allow_module_level=True)

import pexpect


class Player:
    def __init__(self, hiptoss, *arguments):
        program, *rest = [*hiptoss.command, *arguments]
        env = hiptoss.env | {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.child = pexpect.spawn(
            program, rest, cwd=hiptoss.folder, env=env, dimensions=(24, 80), encoding="utf-8", timeout=60
        )
        self.child.delaybeforesend = None

    def sees(self, words):
        """Returns all that was drawn up to them."""
        self.child.expect_exact(words)
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", self.child.before)

    def types(self, line, then):
        self.child.send(f"{line}\r")
        return self.sees(then)

    def leaves(self, keys="quit\r"):
        self.child.send(keys)
        said = self.child.read()
        self.child.close()
        assert self.child.exitstatus == 0, said
        return said


def test_a_fight_is_saved_unasked_and_resumes_with_its_settings(hiptoss):
    player = Player(hiptoss, "play", hiptoss.scenario(), "--dice", "typed")
    assert "Every answer is saved in" in player.sees("Ana's move>")
    assert "a throw needs a grapple" in player.types("hiptoss", then="grab first")
    assert "Ana's attack: d20 +4 base against AC 12" in player.types("ki\t", then="d20>")
    assert re.search(r"Go on with: .*python.* -m hiptoss resume", player.leaves("\x03"))

    player = Player(hiptoss, "resume")
    assert "Ana: Kick on Bo" in player.sees("d20>")
    player.types("", then="Ana's attack: d20 ")
    player.sees(">")
    assert "Saved." in player.leaves("\x15quit\r")


def test_a_pile_asks_who_joins_by_the_goblins_own_numbers(hiptoss):
    player = Player(hiptoss, "play", "goblins", "--dice", "typed", "--save", "f.jsonl")
    player.sees("d6>")
    player.types("1\r6", then="Goblin 1's move>")
    assert "if all join" in player.types("grapple", then="Who joins>")
    assert "with Goblin 2 and Goblin 4" in player.types("2 4", then="d20>")
    assert "Taken back: Goblin 1: Grapple" in player.types("undo", then="Goblin 1's move>")
    assert "hiptoss resume f.jsonl" in player.leaves("\x04")


def test_a_move_asks_for_its_target_and_the_end_still_takes_overrides(hiptoss):
    player = Player(hiptoss, "play", "goblins", "--dice", "typed")
    player.sees("d6>")
    player.types("6\r1", then="Edda's move>")
    assert "Goblin 4" in player.types("attack", then="on whom>")
    assert "on Goblin 3" in player.types("3", then="d20>")
    player.types("damage Edda 20", then="won by Goblins")
    player.types("heal Edda 10", then="back in the fight")
    player.sees("move>")
    player.leaves()


def test_the_longest_menu_leaves_room_for_the_last_exchange(hiptoss):
    with Fight("duel", seed=3, save=hiptoss.folder / "f.jsonl") as fight:
        fight.answer("set Mei grappling Rook")
    player = Player(hiptoss, "play", "f.jsonl")
    player.sees("are grappling")
    panel = player.sees("move>")
    assert "Double Leg Takedown" in panel
    assert panel.count("\n") <= 24 - 8
    player.leaves()


def test_a_failed_write_is_shown_and_the_same_question_stays(hiptoss):
    journal, away = hiptoss.folder / "f.jsonl", hiptoss.folder / "away"
    player = Player(hiptoss, "play", hiptoss.scenario(), "--save", "f.jsonl")
    player.sees("Ana's move>")
    journal.rename(away)
    player.types("end", then="cannot write f.jsonl")
    player.sees("Ana's move>")
    away.rename(journal)
    player.types("end", then="Bo's move>")
    player.leaves()


def test_a_data_folder_that_cannot_be_written_says_the_way_out(hiptoss):
    (hiptoss.folder / "home").write_text("a file is in the way")
    player = Player(hiptoss, "play", "duel")
    assert "cannot write" in player.sees("--save")
    assert player.child.wait() == 2


def test_ctrl_c_leaves_a_hint_for_the_prompt_and_a_thinking_opponent_with_nothing_lost(hiptoss):
    hiptoss.env["HIPTOSS_CACHE"] = str(hiptoss.folder / "empty")  # so that solving takes a while
    player = Player(hiptoss, "play", hiptoss.scuffle(), "--auto", "Bo=best", "--save", "f.jsonl")
    player.sees("Ana's move>")
    player.types("hint", then="Solving the duel")
    (solver,) = psutil.Process(player.child.pid).children()
    player.child.sendintr()
    player.sees("Ana's move>")
    assert "Bo's turn" in player.types("end", then="Working out the best play")
    assert "Saved." in player.leaves("\x03")
    assert not solver.is_running()

    del hiptoss.env["HIPTOSS_CACHE"]
    player = Player(hiptoss, "resume", "f.jsonl")
    assert "Bo's turn" in player.sees("Bo: ")
    player.sees(">")
    player.leaves()


def test_an_action_asks_for_its_targets_and_notes_show_on_his_turn(hiptoss):
    with Fight("beasts", dice="typed", save=hiptoss.folder / "f.jsonl") as fight:
        fight.answer("order Orrin, Tamsin")
        fight.answer("edit Tamsin notes=Afraid of snakes")
    player = Player(hiptoss, "play", "f.jsonl")
    assert "5d6 fire, reflex 16 half" in player.sees("Orrin's move>")
    assert "Constrictor" in player.types("fires\t", then="Firestorm on whom>")
    assert "Firestorm on Bear and Wolf 1" in player.types("1 3", then="5d6>")
    assert "Bear's save" in player.types("5", then="d20>")
    assert "Notes on Tamsin: Afraid of snakes" in player.types("1\r1", then="Tamsin's move>")
    player.types("auto all", then="Victory for")
    assert "Taken back: the change of who plays" in player.types("undo", then="Tamsin's move>")
    player.leaves()
