"""What holds in every fight, however it is played. HIPTOSS_EXAMPLES sets how many are tried."""

import os
import re
import shutil
import tempfile
from contextlib import suppress
from copy import copy
from math import prod
from pathlib import Path
from random import Random

import pytest
import random_fights
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from random_rules import random_house_rules

from hiptoss import AnswerError, Fight, Scenario
from hiptoss.core.machine import Action, FightOver, MoveChoice, ReplyChoice
from hiptoss.core.rolls import Damage, Roll
from hiptoss.rulebook import builtin
from hiptoss.rulebook.merge import merged
from hiptoss.rules.board import GONE
from hiptoss.rules.legality import refusal
from hiptoss.sheets.scenario_files import scenario_from_bytes
from hiptoss.table.display import menu, narration, views, visibility

STEPS = 60
EXAMPLES = int(os.environ.get("HIPTOSS_EXAMPLES", 6))
seeded = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)


def snapshot(fight):
    state = fight._referee.state
    sheets = [stats.sheet.to_dict() for stats in state.rules.all_stats]
    return (
        sheets,
        state.board,
        state.question,
        (state.healths, state.round, state.rolls, state.shown, state.hidden, state.pending),
        fight.to_dict(),
        fight.log(),
    )


def check_ties(state):
    board, sides = state.board, state.rules.sides
    for fighter, status in enumerate(board.fighters):
        assert status.out == (status.gone or state.healths[fighter].hp <= 0)
        if status.out:
            assert board.conditions(fighter) == (status.absence if status.absence in GONE else "out",)
        if (partner := status.grappling) is not None:
            assert board.fighters[partner].grappling == fighter
            assert sides[partner] != sides[fighter]
            assert status.awake
        assert not status.has("pinned") or partner is not None
    assert len({hold.holder for hold in board.holds}) == len(board.holds)
    for hold in board.holds:
        assert sides[hold.holder] != sides[hold.victim]
        assert board.fighters[hold.holder].awake
        assert not board.holders_of(hold.holder)
        if hold.move:
            assert board.fighters[hold.holder].grappling == hold.victim
            assert hold.held_for < state.rules.book.rulings.hold_rounds
        else:
            assert board.fighters[hold.holder].grappling is board.fighters[hold.victim].grappling is None


def check_question(state):
    question = state.question
    # Whoever is out may still save against an effect, or lend his number to the game master's dice.
    if not isinstance(question, FightOver) and getattr(question, "purpose", "") not in ("save", "plain"):
        assert not state.board.fighters[question.fighter].out
    if isinstance(question, MoveChoice | ReplyChoice):
        assert question.options
    if isinstance(question, Roll):
        assert sum(ways for _, ways in question.grades()) == prod(question.dice.sides)
    if isinstance(damage := state.position.scene.ask(), Damage):
        every_way = prod(sides for roll in damage.rolls() for sides in roll.dice.sides)
        assert sum(ways for _, ways in damage.distribution().items()) == every_way


def check_menu(state):
    question = state.question
    if isinstance(question, MoveChoice | ReplyChoice):
        items = (menu.move_menu if isinstance(question, MoveChoice) else menu.reply_menu)(state)
        assert len(items) == len(question.options)
        assert all(0 <= item.odds.lands <= 1 for item in items)
    if isinstance(question, MoveChoice):
        # The menu tests a crowd of like enemies once, and a refusal tests each by himself.
        context = state.rules.context(state.board)
        for option in (
            each for each in question.options if each.targets and not menu.is_special(state, each)
        ):
            actions = (Action(option.move, target) for target in state.present)
            allowed = [each.target for each in actions if not refusal(context, question.fighter, each)]
            assert list(option.targets) == sorted(allowed)


def check_hidden(fight, random):
    """Nothing that a seat is sent refers to a hidden fighter."""
    state = fight._referee.state
    visible = visibility.for_seat(
        state, random.choice([None, *state.present]), revealed=random.random() < 0.3
    )
    seen, rules = visibility.state_seen(state, visible), copy(state.rules)
    rules.names = tuple("\0" if at in visible.unseen else name for at, name in enumerate(rules.names))
    happened = visibility.events_seen(fight._referee.events(), visible, rules.sides)
    assert "\0" not in "".join(line.text for line in narration.narrate(happened, rules))
    seen = replace(seen, rules=rules)
    shown = [views.heading(seen), *(remark for each in seen.present for remark in views.remarks(seen, each))]
    assert "\0" not in "".join(shown)
    named = [seen.active, *views.by_relevance(seen)]
    if not seen.withheld:
        named += [getattr(seen.question, key, None) for key in ("fighter", "attacker")]
        if isinstance(seen.question, MoveChoice):
            named += [each for option in seen.question.options for each in option.targets + option.allies]
    assert visible.unseen.isdisjoint(named)


def check_written_out(fight):
    if len({each.side for each in fight.fighters.values()}) > 1:
        scenario = Scenario.from_dict(fight.to_scenario().to_dict())
        assert scenario.rulebook == fight._referee.state.rules.book
        assert wounds(Fight(scenario, dice="typed")) == wounds(fight)


def wounds(fight):
    return [(each.hp, each.max_hp, each.vitality, each.fate) for each in fight.fighters.values()]


def check_reload(fight, journal, random):
    with Fight.resume(shutil.copy(journal, journal.with_name("copy.jsonl"))) as twin:
        assert twin.warnings == fight.warnings
        assert snapshot(twin) == snapshot(fight)
        for step in random.choices(("undo", "redo"), k=4):
            for each in (fight, twin):
                with suppress(AnswerError):
                    each.answer(step)
            assert snapshot(twin) == snapshot(fight)


def play(fight, random, meddling):
    state, before = fight._referee.state, snapshot(fight)
    if random.random() < meddling:
        typed = random.choice(("undo", "redo", *[random_fights.random_override(random, state)] * 8))
        try:
            fight.answer(typed)
        except AnswerError:
            assert snapshot(fight) == before
            return
        if typed in ("undo", "redo"):
            return
    elif fight.question:
        fight.answer(random_fights.random_answer(random, state))
    else:
        return
    after = snapshot(fight)
    fight.undo()
    assert snapshot(fight) == before
    fight.redo()
    assert snapshot(fight) == after


@pytest.mark.parametrize(
    ("meddling", "encounter"),
    [(0, False), (0.4, False), (0.4, True)],
    ids=["by the rules", "with overrides", "an encounter"],
)
@pytest.mark.parametrize("rules", random_fights.RULE_SETS + random_fights.FURTHER_RULE_SETS)
@seeded
@given(data=st.data(), random=random_fights.randoms)
def test_a_fight_stays_sound_and_undo_and_the_journal_lose_nothing(rules, meddling, encounter, data, random):
    plain = random_fights.brawls(rules) | random_fights.duels(rules)
    scenario = data.draw(random_fights.encounters(rules) if encounter else plain)
    if random.random() < 0.6:
        scenario = random_fights.under_random_rulings(random, scenario)
    dice = random.choice(("typed", "typed", "rolled"))
    auto = {scenario.cast[0].side: random.choice(("basic", "grappler"))} if random.random() < 0.3 else {}
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)  # only for speed
        journal = Path(folder, "fight.jsonl")
        with Fight(scenario, seed=random.randrange(1000), dice=dice, auto=auto, save=journal) as fight:
            for step in range(1, STEPS + 1):
                play(fight, random, meddling)
                check_ties(fight._referee.state)
                check_question(fight._referee.state)
                if fight._referee.state.hidden:
                    check_hidden(fight, random)
                if step % 20 == 0:
                    check_menu(fight._referee.state)
                    check_written_out(fight)
                    check_reload(fight, journal, random)


@pytest.mark.parametrize("rules", ["d20", "martial-arts", "group-grapple", "combined"])
@pytest.mark.parametrize("seed", range(EXAMPLES // 3))
def test_any_house_rules_that_are_accepted_can_be_played_to_the_end(rules, seed):
    random = Random(f"{rules} {seed}")
    changes = random_house_rules(random, rules)
    written = random_fights.under_random_rulings(random, random_fights.random_brawl(random, rules)).to_dict()
    written["house_rules"] = changes
    for sheet in written["fighters"]:
        sheet |= {"hp": min(sheet["hp"], 12), "feats": [*sheet.get("feats", ()), "Knack"]}
    scenario = Scenario.from_dict(written)
    assert scenario.rulebook == merged(builtin(rules), changes | {"rulings": written["rulings"]})
    assert scenario_from_bytes(scenario.to_toml().encode()).rulebook == scenario.rulebook
    fight = Fight(scenario, seed=random.randrange(1000))
    for step in range(5000):
        if not fight.question:
            break
        if step < 12:
            check_menu(fight._referee.state)
        fight.answer(random_fights.random_answer(random, fight._referee.state))
        check_ties(fight._referee.state)
        check_question(fight._referee.state)
    assert fight.question is None


WORDS = re.findall(
    r"\S+",
    """heal damage set clear modifier next edit add remove order other reroll finish punch grapple hammerlock
    temp delay act hide reveal roll use using on for all 1d6 d 1d0 fire reflex half dc ac stunned like= “ '
    with and in by left held asleep prone Ann Guard g 1 0 -2 ² 9999999999 , ; " = hp= name= after= \udcff""",
)


@pytest.mark.parametrize("rules", random_fights.RULE_SETS)
@seeded
@given(random=random_fights.randoms, noise=st.text(max_size=8))
def test_nonsense_is_refused_by_name_and_changes_nothing(rules, random, noise):
    fight = Fight(random_fights.random_brawl(random, rules), dice="typed")
    for _ in range(STEPS):
        before = snapshot(fight)
        try:
            fight.answer(" ".join(random.choices((*WORDS, noise), k=random.randint(0, 5))))
        except AnswerError:
            assert snapshot(fight) == before
        if fight.question:
            fight.answer(random_fights.random_answer(random, fight._referee.state))
