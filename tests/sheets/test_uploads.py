import pytest

from hiptoss.core.errors import ScenarioError
from hiptoss.sheets import examples, load_scenario, scenario_from_bytes

DUEL = examples()["duel"].read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_upload_reads_as_the_file_would(encoding):
    assert scenario_from_bytes(DUEL.replace("\n", "\r\n").encode(encoding)) == load_scenario("duel")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"%PDF-1.7", "not plain text"), (b" " * 1_000_001, "too large")],
    ids=["pdf", "large"],
)
def test_a_refused_upload_is_named(data, cause):
    with pytest.raises(ScenarioError, match=rf"mine\.toml: .*{cause}"):
        scenario_from_bytes(data, "mine.toml")


def test_an_uploads_rules_never_name_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.toml").write_text('name = "house"\nextends = "martial-arts"\n')
    with pytest.raises(ScenarioError, match="none can be opened from here"):
        scenario_from_bytes(DUEL.replace('"martial-arts"', '"house.toml"').encode())
