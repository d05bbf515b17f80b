"""These are the fights that can be studied. Each is picked from a list by name, never by path."""

from contextlib import suppress
from functools import cache
from http import HTTPStatus
from typing import NamedTuple

from hiptoss import sheets
from hiptoss.core.errors import ScenarioError
from hiptoss.lab.scenario_edits import title_of
from hiptoss.sheets import Scenario
from hiptoss.web.refusals import RefusedError
from hiptoss.web.setup import drafts
from hiptoss.web.setup.drafts import Draft

_MAX_SET_UPS = 24


class LabScenario(NamedTuple):
    name: str  # an example's, or a set-up's id
    scenario: Scenario

    @property
    def title(self) -> str:
        return title_of(self.scenario)

    @property
    def url(self) -> str:
        return f"/lab?fight={self.name}"


@cache
def examples() -> dict[str, LabScenario]:
    return {name: LabScenario(name, sheets.load_scenario(path)) for name, path in sheets.examples().items()}


def set_ups() -> list[LabScenario]:
    """Lists the set-ups that are ready to be fought, the last changed first."""
    found = []
    for draft in drafts.latest(_MAX_SET_UPS):
        with suppress(ScenarioError):
            found.append(_of(draft))
    return found


def find(name: str) -> LabScenario:
    if name in examples():
        return examples()[name]
    if draft := drafts.find(name):
        return _of(draft)
    raise RefusedError(HTTPStatus.NOT_FOUND, "there is no such fight. Pick one below")


def keep(scenario: Scenario) -> LabScenario:
    """An upload becomes a set-up, so that its studies can go on after a restart."""
    draft = Draft.of(scenario)
    draft.save()
    return LabScenario(draft.id, scenario)


def _of(draft: Draft) -> LabScenario:
    return LabScenario(draft.id, Scenario.from_dict(draft.written()))
