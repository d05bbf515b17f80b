import json
from pathlib import Path

import pytest

from hiptoss.importers import read_fighters

STATBLOCKS = Path(__file__).resolve().parents[3] / "shared" / "statblocks"


@pytest.fixture(scope="session")
def statblocks():
    """Returns the folder of published blocks, whose licences keep them beside the checkout."""
    if not (STATBLOCKS / "expected.jsonl").is_file():
        pytest.skip("the published stat blocks are not in ../shared/statblocks")
    return STATBLOCKS


@pytest.fixture(scope="session")
def expected(statblocks):
    """Returns the expected values of each published file's creatures."""
    rows = map(json.loads, (statblocks / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    return {row["file"]: row["fighters"] for row in rows}


@pytest.fixture(scope="session")
def imported(statblocks, expected):
    """Returns the creatures that are imported from each published file. Tests must not change them."""
    return {file: read_fighters((statblocks / file).read_bytes(), file) for file in expected}
