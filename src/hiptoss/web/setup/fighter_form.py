"""A `FighterForm` turns a sheet into the text of its fields and back. The sheet judges every value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from starlette.datastructures import FormData

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.limits import MAX_ATTACKS, MAX_MODIFIERS
from hiptoss.rulebook import Rulebook
from hiptoss.sheets import Fighter
from hiptoss.sheets.feats import check_feats
from hiptoss.sheets.labels import field_label
from hiptoss.table.roster import Sheet
from hiptoss.web.setup.fields import EXAMPLES, FIELDS, FLAGS, MODIFIER, WEAPON, armor_key
from hiptoss.web.setup.forms import form_text
from hiptoss.web.setup.text import advice

_Row = dict[str, str]


@dataclass
class FighterForm:
    """This holds what stands in the fields, as text."""

    values: _Row = field(default_factory=dict)
    feats: list[str] = field(default_factory=list)
    arms: str = "unarmed"  # or "weapon", or "routine"
    weapon: _Row = field(default_factory=dict)
    routine: list[_Row] = field(default_factory=list)
    modifiers: list[_Row] = field(default_factory=list)

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        reading = Fighter.read(sheet)
        keys = {
            key: value for key, value in Fighter.partial(reading).to_dict().items() if key in reading.values
        }
        # A value that cannot be read is shown as it is, to be mended.
        keys |= {key: sheet[key] for key in reading.unread if key in sheet and key in FIELDS}
        return cls(
            _texts({key: value for key, value in keys.items() if key in FIELDS + FLAGS}),
            keys.get("feats", []),
            next((key for key in ("weapon", "routine") if key in keys), "unarmed"),
            _texts(keys.get("weapon", {})),
            [_texts({"light": True} | row) for row in keys.get("routine", [])],
            [_texts(row) for row in keys.get("modifiers", [])],
        )

    @classmethod
    def posted(cls, form: FormData) -> Self:
        attack = [*WEAPON, "light"]
        routine = (_row(form, f"routine.{n}.", attack) for n in range(1, MAX_ATTACKS + 1))
        modifiers = (_row(form, f"modifiers.{n}.", MODIFIER) for n in range(1, MAX_MODIFIERS + 1))
        return cls(
            _row(form, "", FIELDS + FLAGS),
            [feat for feat in form.getlist("feats") if isinstance(feat, str)],
            form_text(form, "arms"),
            _row(form, "weapon.", attack),
            [row for row in routine if row.keys() - {"light"}],
            [row for row in modifiers if row.keys() - {"to"}],
        )

    def written(self) -> Sheet:
        sheet: dict[str, Any] = {**self.values, "feats": self.feats, "modifiers": self.modifiers}
        if self.arms == "weapon":
            sheet["weapon"] = self.weapon
        elif self.arms == "routine":
            sheet["routine"] = [{"light": False, **row} for row in self.routine or [{}]]
        return sheet

    def fighter(self, rulebook: Rulebook) -> Fighter:
        """Return the fighter, or raise a `ScenarioError` with every mistake, those in the feats too."""
        reading = Fighter.read(self.written())
        fighter = Fighter.partial(reading)
        check_feats(fighter, rulebook, reading)
        reading.checked_values()
        return fighter


def faults_by_field(error: ScenarioError, rulebook: Rulebook) -> dict[str, str]:
    faults: dict[str, str] = {}
    for mistake in error.mistakes:
        key = armor_key(rulebook) if mistake[:2] == ("ac", "it is missing") else mistake.key
        key = "feats" if key.startswith("feats.") else key
        faults[key] = f"{faults.get(key, '')} {_fault_text(mistake, key)}".strip()
    return faults


def label_for(key: str, rulebook: Rulebook) -> str:
    """Name a field in a list of mistakes: `routine.2.damage` is `Attack 2, damage`."""
    group, *inner = key.split(".")
    if not inner:
        return field_label(key, rulebook) if key in FIELDS else key.capitalize()
    part = (MODIFIER if group == "modifiers" else WEAPON).get(inner[-1], inner[-1])
    whole = " ".join([{"routine": "Attack", "modifiers": "Modifier"}.get(group, "Weapon"), *inner[:-1]])
    return f"{whole}, {part.lower()}"


def _fault_text(mistake: Mistake, key: str) -> str:
    if mistake.cause == "it is missing" and (example := EXAMPLES.get(key.rpartition(".")[2])):
        return f"It is missing. Fill it in, like {example}."
    return advice(mistake)


def _row(form: FormData, prefix: str, keys: Iterable[str]) -> _Row:
    return {key: value for key in keys if (value := form_text(form, prefix + key)).strip()}


def _texts(keys: Mapping[str, object]) -> _Row:
    return {key: "yes" if value is True else str(value) for key, value in keys.items() if value is not False}
