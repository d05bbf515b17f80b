import doctest
from pathlib import Path

import hiptoss

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_run_as_printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = PAGE.read_text(encoding="utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, PAGE.name, None, 0))
    assert results.attempted
    assert not results.failed


def test_every_public_name_is_on_the_page():
    names = [*hiptoss.__all__, *(name for name in vars(hiptoss.Fight) if not name.startswith("_"))]
    text = PAGE.read_text(encoding="utf-8")
    assert [name for name in names if f"`{name}" not in text and f".{name}" not in text] == []
