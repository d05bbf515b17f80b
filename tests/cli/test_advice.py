"""`hint` and `best`, from a pipe."""

from hiptoss import solve


def test_a_hint_in_a_duel_is_exact_and_play_itself_loads_no_numpy(hiptoss):
    file = hiptoss.scuffle()
    best = solve(hiptoss.folder / file).openings["Ana"][0]
    script = (
        "import sys, hiptoss.cli as c\ntry: c.main()\nfinally: print({'numpy', 'numba'} & {*sys.modules})"
    )
    hiptoss.command[1:] = ["-c", script]
    out = " ".join(hiptoss("play", file, typed="hint\n").stdout.split())
    assert f"with best play from then on {best.name} {best.chance:.1%}" in out
    assert out.endswith("set()")


def test_a_hint_in_a_group_is_labelled_as_an_estimate(hiptoss):
    typed = "add Dog hp=2 ac=10 side=Bo\nhint\n"
    out = " ".join(hiptoss("play", hiptoss.scuffle(hp=2), typed=typed).stdout.split())
    for words in ("Estimated chance", "95% interval", "trials of each answer", "basic tactics"):
        assert words in out
    assert "Exact" not in out


def test_best_plays_on_when_others_join_and_says_once_that_it_is_no_longer_best(hiptoss):
    typed = "add Dog hp=6 ac=13 side=Bo\nauto Ana random\n"
    done = hiptoss("play", hiptoss.scenario(), "--auto", "Bo=best", "--seed", "1", typed=typed)
    assert done.stderr.count("only for a duel, so the program plays greedy") == 1
    assert "Victory for" in done.stdout


def test_best_says_when_a_duel_is_too_large_and_still_moves(hiptoss):
    done = hiptoss("play", hiptoss.scuffle(hp=10_000), "--auto", "Ana=best", "--seed", "1")
    assert "too large to solve" in done.stderr
    assert "Ana: " in done.stdout
