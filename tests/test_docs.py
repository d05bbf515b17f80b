"""The Python in the README and the manual does what the pages say."""

import doctest
from pathlib import Path

import pytest

import hiptoss

ROOT = Path(__file__).parent.parent
PAGES = {
    page.name: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


@pytest.mark.parametrize("page", sorted(name for name, text in PAGES.items() if ">>>" in text))
def test_the_examples_run_as_printed(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(PAGES[page], {}, page, None, 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("name", hiptoss.__all__)
def test_every_public_name_exists_and_is_in_the_manual(name):
    assert getattr(hiptoss, name).__name__ == name
    assert name in PAGES["python.md"]
