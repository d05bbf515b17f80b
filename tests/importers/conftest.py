from pathlib import Path

import pytest

STATBLOCKS = Path(__file__).resolve().parents[3] / "shared" / "statblocks"


@pytest.fixture(scope="session")
def statblocks():
    """The folder of published blocks, which are under other licences and so lie beside the checkout."""
    if not (STATBLOCKS / "expected.jsonl").is_file():
        pytest.skip("the published stat blocks are not in ../shared/statblocks")
    return STATBLOCKS
