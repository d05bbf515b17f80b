from pathlib import Path

import pytest

STATBLOCKS = Path(__file__).resolve().parents[3] / "shared" / "statblocks"


@pytest.fixture(scope="session")
def statblocks():
    """Returns the folder of published blocks, whose licences keep them beside the checkout."""
    if not (STATBLOCKS / "expected.jsonl").is_file():
        pytest.skip("the published stat blocks are not in ../shared/statblocks")
    return STATBLOCKS
