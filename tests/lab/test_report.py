"""The report, from results written out here, so that nothing has to be solved."""

import re
import subprocess
import sys
from itertools import product
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from hiptoss.lab import Axis, Column, Figure, Result
from hiptoss.lab.report.charts import Bars, HeatMap, Lines
from hiptoss.lab.report.document import outline
from hiptoss.lab.report.plots import plot

AWKWARD = "_<b>O'Mal & Co</b> $x^$ 梅"


def result(study, columns, measure, rows, axes=1):
    columns = tuple(Column(key, key.replace("win:", "Victory for "), kind) for key, kind in columns.items())
    rows = tuple(dict(zip((column.key for column in columns), row, strict=True)) for row in rows)
    axes = tuple(
        Axis(each.key, tuple(dict.fromkeys(row[each.key] for row in rows))) for each in columns[:axes]
    )
    return Result(
        study, f"A study of {AWKWARD}", {"Tactics": "best"}, axes, columns, measure, rows, ("A note.",)
    )


def about(value):
    return Figure(value, (value - 0.03, value + 0.03))


def feats(*rows):
    return result("feats", {"feat": "text", "status": "text", "worth": "points"}, "worth", rows)


def mob(*chances):
    return result("sweep", {"Orc.count": "number", "win:Orcs": "chance"}, "win:Orcs", enumerate(chances, 1))


def grid(down, across):
    rows = [(a, b, Figure(b / 100)) for a, b in product(down, across)]
    columns = {f"{AWKWARD}.hp": "number", "Bo.hp": "number", "win:Bo": "chance"}
    return result("sweep", columns, "win:Bo", rows, axes=2)


def compare(change):
    columns = {"fight": "text", "rules": "text", "side": "text", "win": "chance", "change": "points"}
    rows = [
        ("Duel", "old", "Ana", Figure(0.5), None),
        ("Duel", "new", "Ana", Figure(0.5 + change.value), change),
    ]
    return result("compare", columns, "win", rows, axes=2)


BALANCE = result(
    "balance",
    {"name": "text", "kind": "text", "use": "text", "share": "chance", "cost": "points"},
    "cost",
    [
        ("Every kick", "family", "", None, Figure(0.2)),
        (AWKWARD, "move", "sometimes", Figure(0.6), Figure(0.1)),
        ("Hip Toss", "move", "never", Figure(0.0), Figure(0.0)),
    ],
)


@pytest.mark.parametrize("study", [BALANCE, grid([1, 2], [40, 60]), grid(range(5), range(40, 70))])
def test_a_report_loads_nothing_and_shows_names_as_typed(study):
    text = study.to_html()
    page = LexborHTMLParser(text)
    assert page.css("script, link, img, image, b") == []
    assert not re.search(r'(?:src=|href=)"(?!#)|url\((?!#)', text)
    assert page.css_first("h1").text() == f"A study of {AWKWARD}"
    assert any(AWKWARD in drawing.text() for drawing in page.css("svg"))
    assert all(drawing.attributes["aria-label"] for drawing in page.css("svg"))
    ids = [node.id for node in page.css("[id]")]
    assert len(ids) == len(set(ids))


def test_a_plot_needs_no_styles_and_has_a_dark_twin():
    [chart] = outline(mob(about(0.2), about(0.7))).charts
    light, dark = plot(chart), plot(chart, dark=True)
    assert ElementTree.fromstring(light).tag == "{http://www.w3.org/2000/svg}svg"
    assert "style" not in light
    assert "#1c54a8" in light
    assert "#1c54a8" not in dark


@pytest.mark.parametrize(
    ("study", "kinds"),
    [
        (mob(Figure(0.2)), [Lines]),
        (grid(range(4), range(9)), [Lines]),
        (grid(range(5), range(9)), [HeatMap]),
        (compare(Figure(0.1)), [Bars, Bars]),
        (feats(("Dodge", "taken", Figure(0.1))), [Bars]),
    ],
)
def test_each_study_gets_the_plots_that_fit_it(study, kinds):
    assert [type(chart) for chart in outline(study).charts] == kinds


def test_bars_are_sorted_by_worth():
    study = feats(("A", "open", Figure(-0.01)), ("B", "open", Figure(0.05)), ("C", "open", Figure(0.0)))
    assert [label for label, _ in outline(study).charts[0].bars] == ["B", "C", "A"]


@pytest.mark.parametrize(
    ("study", "words"),
    [
        (
            mob(Figure(0.1), Figure(0.4), Figure(0.7), Figure(0.9)),
            "Orc count at 1, to 90.0% at 4. It reaches even odds at 3",
        ),
        (mob(about(0.1), about(0.51)), "about even"),
        (mob(Figure(0.3), Figure(0.3)), "30.0% throughout"),
        (compare(Figure(0.0)), "no difference"),
        (compare(Figure(-0.1)), "from 50.0% to 40.0%: -10.00 points."),
        (compare(about(0.01)), "may be only the luck of the dice"),
        (feats(("A", "open", Figure(0.02)), ("B", "taken", Figure(0.3))), "is A: +2.00 points."),
        (feats(("A", "open", about(0.1)), ("B", "open", about(0.09))), "B may be just as good"),
        (feats(("A", "open", Figure(0.0))), "No feat that is advised improves"),
        (feats(("A", "open", Figure(0.1)), ("B", "advised against", Figure(0.2))), "rest is A"),
        (BALANCE, f"never uses 1 of the 2 moves and replies. {AWKWARD} would be missed most"),
    ],
)
def test_the_sentence_claims_what_the_numbers_show_and_no_more(study, words):
    assert words in outline(study).finding


def test_exact_and_estimated_are_told_apart():
    studies = mob(Figure(0.2)), mob(about(0.2)), mob(Figure(0.2), about(0.4))
    assert [outline(each).method.name for each in studies] == [
        "Exact",
        "Estimated",
        "Partly estimated",
    ]
    assert outline(studies[1]).table.rows[0][1] == ("≈\u202f20.0%", "17.0% to 23.0%")


def test_a_grid_too_wide_for_paper_is_split_and_loses_no_column():
    parts = outline(grid([1, 2], range(30))).table.in_parts()
    assert len(parts) == 3
    assert [heading for part in parts for heading in part.headings[1:]] == [*map(str, range(30))]


def test_the_server_starts_without_loading_matplotlib():
    code = "import sys, hiptoss.web.app; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
