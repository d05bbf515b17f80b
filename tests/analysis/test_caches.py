"""Slow work is kept, and what is kept is never trusted unchecked."""

import os
import shutil
from math import inf
from pathlib import Path
from random import Random

import numpy as np
import pytest

import hiptoss
from hiptoss.analysis import disk_cache
from hiptoss.analysis.chance_trees import Budget
from hiptoss.analysis.disk_cache import CacheEntry
from hiptoss.analysis.graph import graph_cache
from hiptoss.analysis.graph.flat_graph import flatten
from hiptoss.analysis.graph.state_graph import StateGraph
from hiptoss.analysis.kernels import loader
from hiptoss.rulebook import builtin
from hiptoss.rules.opening import Opening
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.state import State


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HIPTOSS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def load(cache, monkeypatch, caplog):
    """Loads the kernels as a new process would, with a compiler that is quick, and returns what was said."""
    monkeypatch.setattr(loader, "_compile", lambda _: b"machine code")

    def run():
        caplog.clear()
        assert loader.machine_code() == b"machine code"
        return caplog.text

    return run


def test_the_kernels_are_compiled_once_and_say_so(load):
    assert "Compiling the solver" in load()
    assert not load()


def test_the_kernels_outlast_a_reinstall_but_not_a_change(load, tmp_path, monkeypatch):
    load()
    moved = shutil.copytree(Path(loader.__file__).parent, tmp_path / "moved", copy_function=shutil.copy)
    monkeypatch.setattr(loader, "__file__", str(moved / "loader.py"))
    assert not load()
    with (moved / "scores.py").open("a") as source:
        source.write("TIE = 0\n")
    assert "Compiling" in load()


def test_another_processor_gets_kernels_of_its_own(load, monkeypatch):
    load()
    triple, cpu, features = loader._host()
    monkeypatch.setattr(loader, "_host", lambda: (triple, cpu, f"{features},-avx"))
    assert "Compiling" in load()


@pytest.mark.parametrize("damage", ["truncated", "altered", "missing"])
def test_a_damaged_cache_is_rebuilt(load, cache, damage):
    load()
    (file,) = (path for path in (cache / "kernels").iterdir() if not path.suffix)
    kept = file.read_bytes()
    file.unlink()
    if damage != "missing":
        file.write_bytes(kept[:-1] + bytes([kept[-1] ^ 1]) * (damage == "altered"))
    assert "Compiling" in load()
    assert not load()


def test_the_kernels_run_where_no_cache_can_be_written(load, cache):
    cache.write_text("not a folder")
    assert "set HIPTOSS_CACHE" in load()


@pytest.fixture
def solve(duel, request, monkeypatch):
    """Solves a duel as if its graph were large, and returns the result and how many graphs are kept."""
    hiptoss.solve(duel())  # loads the kernels from the usual cache
    cache = request.getfixturevalue("cache")
    monkeypatch.setattr(graph_cache, "_QUICK_STEPS", 0)
    monkeypatch.setattr(graph_cache, "_WORTH_KEEPING", 0)

    def run(ana=(), **asked):
        graph_cache._recordings.clear()  # as in a new process
        fight = duel({"feats": ["Martial Artist"]} | dict(ana), grants=["kick", "medium-throw"], **asked)
        return hiptoss.solve(fight).to_dict(), len(list(cache.glob("graphs/*")))

    return run


def test_a_graph_is_found_once_for_any_hit_points(solve, cache, monkeypatch):
    other = solve({"hp": 9})
    shutil.rmtree(cache / "graphs")
    first = solve()
    monkeypatch.setattr(graph_cache, "flatten", lambda _: pytest.fail("it was not kept"))
    assert (solve(), solve({"hp": 9})) == (first, other) != (other, first)


def test_a_key_does_not_depend_on_what_the_rules_have_been_asked_so_far(duel):
    fight = duel({"feats": ["Martial Artist"]}, grants=["kick"])
    rules = Opening.of(fight).rules
    before = disk_cache.key_of(rules.without_health(), rules.without_bonuses())
    hiptoss.solve(fight)
    assert disk_cache.key_of(rules.without_health(), rules.without_bonuses()) == before


def test_any_other_change_gets_a_graph_of_its_own(solve, monkeypatch):
    solve()
    assert solve({"ac": 15})[1] == 2
    assert solve(rows={"moves.kick.damage": 3})[1] == 3
    assert solve(rulings={"size": "off"})[1] == 4
    assert solve(prone=["Bo"])[1] == 5
    monkeypatch.setattr(disk_cache, "_program", lambda: "another version")
    assert solve()[1] == 6


def test_a_damaged_graph_is_found_again(solve, cache):
    first = solve()
    (file,) = cache.glob("graphs/*")
    file.write_bytes(file.read_bytes()[:-1000] + bytes(1000))
    assert solve() == first


@pytest.mark.parametrize("rules", ["combined", "judo"])
def test_variants_that_share_a_recording_get_the_graphs_that_they_would_alone(
    duel, cache, monkeypatch, rules
):
    monkeypatch.setattr(graph_cache, "_recordings", {})
    monkeypatch.setattr(graph_cache, "_WORTH_KEEPING", inf)
    random, book = Random(rules), builtin(rules)
    holds = [name for name, move in book.moves.items() if "hold" in move.effects]
    grants = [random.choice(holds), "medium-throw"]
    counters = random.sample([name for name, row in book.counters.items() if row.hold in (None, *grants)], 3)
    numbers = [f"moves.{name}.{key}" for name in (*grants, "punch", "grab") for key in ("attack", "damage")]
    numbers += [f"counters.{name}.{key}" for name in counters for key in ("roll", "damage")]
    numbers += [f"blocks.{name}.{key}" for name in book.blocks for key in ("roll", "reflex")]
    extra = [
        "Move Focus (hold)",
        "Move Specialization (throw)",
        "Counter Focus (punch)",
        "Block Focus (punch)",
    ]
    for spread in (0, 3, 6):  # bonuses of 0 make the most scenes alike
        rows = {path: random.randint(-spread, spread) for path in numbers}
        ana = {"feats": ["Martial Artist", *random.sample(extra, spread // 2)], "base_attack": 6}
        fight = duel(
            ana,
            {"feats": ["Martial Artist"]},
            rules=rules,
            grants=grants,
            counters=counters,
            rows=rows,
            order=["Ana", "Bo"],
        )
        job = job_of(State.first(Opening.of(fight), []))
        shared, alone = graph_cache.graph_of(job, inf), flatten(StateGraph(job, Budget()))
        assert all(map(np.array_equal, shared.graph, alone.graph))
        assert shared[2:] == alone[2:]
    assert len(graph_cache._recordings) == 1


def test_a_counter_that_gains_damage_is_no_mere_variant(duel):
    def key(damage):
        fight = duel(grants=["kick"], counters=["leg-trip"], rows={"counters.leg-trip.damage": damage})
        return disk_cache.key_of(Opening.of(fight).rules.without_bonuses())

    assert key(None) != key(0) == key(2)


def test_only_slow_work_is_remembered(cache, monkeypatch):
    answers = iter(range(3))
    assert disk_cache.remembered("things", b"key", lambda: next(answers)) == 0
    monkeypatch.setattr(disk_cache, "_WORTH_KEEPING_SECONDS", -1)
    assert [disk_cache.remembered("things", b"key", lambda: next(answers)) for _ in "12"] == [1, 1]


def test_a_full_cache_drops_what_was_used_longest_ago(cache, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_BYTES", 2500)
    first, second, third = (CacheEntry("things", key) for key in (b"1", b"2", b"3"))
    for second_of_use, entry in enumerate((first, second)):
        entry.write(bytes(1000))
        os.utime(entry.path, (second_of_use, second_of_use))
    first.read()
    third.write(bytes(1000))
    assert [entry.read() is not None for entry in (first, second, third)] == [True, False, True]
