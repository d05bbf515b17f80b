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
    assert f"with best play from then on {best.name} wears Bo down {best.chance:.1%}" in out
    assert out.endswith("set()")


def test_a_hint_in_a_group_is_labeled_as_an_estimate(hiptoss):
    typed = "add Dog hp=2 ac=10 side=Bo\nhint\n"
    out = " ".join(hiptoss("play", hiptoss.scuffle(hp=2), typed=typed).stdout.split())
    for words in ("Estimated chance", "to drop Bo", "fights played out", "may be anywhere from"):
        assert words in out
    assert "Exact" not in out


def test_best_plays_on_when_a_third_side_joins_and_says_once_that_it_is_no_longer_best(hiptoss):
    typed = "add Dog hp=6 ac=13 side=Dogs\nauto Dog random\nauto Ana random\n"
    done = hiptoss("play", hiptoss.scuffle(), "--auto", "Bo=best", "--seed", "1", typed=typed)
    assert done.stderr.count("only for two sides, so the program plays smart") == 1
    assert "Victory for" in done.stdout


def test_best_says_when_a_duel_is_too_large_and_still_moves(hiptoss):
    done = hiptoss("play", hiptoss.scuffle(hp=10_000), "--auto", "Ana=best", "--seed", "1")
    assert "the limit is 2 GB), so the program plays smart" in done.stderr
    assert "Ana: " in done.stdout
