"""What a new user reads fits what he was doing."""

import pytest

from hiptoss.core.errors import ScenarioError
from hiptoss.sheets.house_rules import rules_from_text
from hiptoss.table.parser.commands import COMMANDS


def test_an_empty_house_rule_file_is_told_how_to_begin():
    with pytest.raises(ScenarioError, match='Begin it with extends = "martial-arts"'):
        rules_from_text("", "dojo.toml")


def test_an_over_nested_house_rule_file_is_not_called_a_scenario():
    with pytest.raises(ScenarioError, match="nested too deeply") as refused:
        rules_from_text("moves = " + "[" * 5000 + "]" * 5000, "dojo.toml")
    assert "scenario" not in str(refused.value)


def test_the_summaries_of_commands_hold_no_markup_as_the_web_shows_them_as_they_are():
    assert not [command.usage for command in COMMANDS.values() if "`" in command.summary]
